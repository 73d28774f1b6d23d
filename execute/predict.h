#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execute/prediction/explain.h"
#include "execute/prediction/predictor.h"

namespace sentio {

// A prediction, and what the user asked for with it.
struct Answer : Prediction {
  bool needs_review = false;           // with target_accuracy
  std::vector<Influence> explanation;  // with explain
};

// How many rows got each label; the last count is of those with no text.
using LabelCounts = std::vector<int64_t>;

struct PredictionSummary {
  LabelCounts counts;
  std::map<std::string, LabelCounts> groups;  // with group_by
  int64_t to_review = 0;
};

using AnswerSink = std::function<void(const std::vector<Answer>&)>;

// Answers every row of a file, in order and in constant memory. With config.out, also writes the file with the
// answers added.
PredictionSummary predict_file(const Predictor& predictor, const Path& file, const Config& config,
                               const AnswerSink& sink);

// The same, for texts at hand.
PredictionSummary predict_texts(const Predictor& predictor, const std::vector<std::string>& texts, const Config& config,
                                const AnswerSink& sink);

// With six decimals.
std::string format_score(float score);

}  // namespace sentio
