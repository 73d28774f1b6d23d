#pragma once

#include <string>
#include <vector>

#include "execute/prediction/predictor.h"

namespace sentio {

struct Influence {
  std::string_view word;  // a part of the text
  int64_t offset = 0;     // in code points
  float weight = 0;       // how far the label's log odds fall without the word; negative if they rise
};

// The `count` words that move the answer `label` most, either way, strongest first. Each word is removed in turn,
// wherever it stands in its passage.
std::vector<Influence> explain(const Predictor& predictor, const Query& query, int32_t label, size_t count);

// "good (+1.20 at 4); slow (-0.31 at 13)"
std::string in_words(const std::vector<Influence>& influences);

}  // namespace sentio
