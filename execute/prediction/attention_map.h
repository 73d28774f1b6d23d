#pragma once

#include <string>
#include <vector>

#include "execute/prediction/predictor.h"

namespace sentio {

// Where one head of one layer looked while the model answered. Every attention of a model counts as a layer.
struct AttentionMap {
  int64_t layers = 0;
  int64_t heads = 0;                        // of this layer
  std::vector<std::string> keys;            // the tokens, as the text spells them
  std::vector<std::string> queries;         // the same, an extractor's steps, or one empty name for the answer
  std::vector<std::vector<float>> weights;  // [queries][keys]
  bool is_part = false;                     // the text is longer than a map shows
};

// A layer or a head that the model lacks gives the nearest that it has.
AttentionMap map_attention(const Predictor& predictor, const Query& query, int64_t layer, int64_t head);

}  // namespace sentio
