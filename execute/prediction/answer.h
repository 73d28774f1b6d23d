#pragma once

#include "data_util/table/table.h"
#include "execute/prediction/explain.h"

namespace sentio {

// A prediction, and what the user asked for with it.
struct Answer : Prediction {
  Query query;
  bool needs_review = false;           // with target_accuracy
  std::vector<Influence> explanation;  // with explain
};

// Completes predictions, and lays them out as the columns that a table gains.
class Answerer {
 public:
  Answerer(const Predictor& predictor, const OutputConfig& config);

  Answer complete(Prediction prediction, const Query& query) const;

  std::vector<std::string> columns() const;
  std::vector<Cell> cells(const Answer& answer) const;

 private:
  std::vector<Cell> cells_of_targets(const Answer& answer) const;

  const Predictor& predictor_;
  bool explains_;
  std::optional<double> cutoff_;
};

// An extractor's targets as JSON: [{"target", "offset", "label", "confidence"}], with offsets in code points.
std::string targets_as_json(const Prediction& prediction, std::string_view text, const Labels& labels);

// With six decimals.
std::string format_score(float score);

}  // namespace sentio
