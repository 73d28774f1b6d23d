#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "execute/prediction/answer.h"
#include "execute/reports/target_tally.h"

namespace sentio {

struct LabelCounts {
  std::vector<int64_t> by_label;  // rows or, from an extractor, targets
  int64_t unanswered = 0;         // rows with no text, or no target
  int64_t unreadable = 0;         // rows that the model cannot read

  bool operator==(const LabelCounts&) const = default;
};

struct PredictionSummary {
  LabelCounts counts;
  std::map<std::string, LabelCounts> groups;  // with group_by
  TargetTally targets;
  int64_t to_review = 0;
};

using AnswerSink = std::function<void(const std::vector<Answer>&)>;

// Answers every row of a file, in order and in constant memory. With config.out, also writes the file with the
// answers added.
PredictionSummary predict_file(const Predictor& predictor, const Path& file, const Config& config,
                               const AnswerSink& sink);

// A text, and the targets in it to ask about.
struct Question {
  std::string text;
  std::vector<std::string> targets = {};
};

// The same, for texts at hand. Throws InputError if their targets do not suit them or the model.
PredictionSummary predict_texts(const Predictor& predictor, const std::vector<Question>& questions,
                                const Config& config, const AnswerSink& sink);

// Where an extractor's counts by target go, beside `out`.
Path table_of_targets(const Path& out);

// Where `target` first stands in the text, or at `offset` if it is there. Throws InputError if it is absent.
Span require_target(std::string_view text, std::string_view target, std::optional<double> offset = {});

}  // namespace sentio
