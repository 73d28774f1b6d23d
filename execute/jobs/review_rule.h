#pragma once

#include "execute/prediction/predictor.h"

namespace sentio {

// Which rows a person should check, to reach target_accuracy and target_recall.
class ReviewRule {
 public:
  // Throws InputError. Warns of a target that the model's held-out rows cannot support.
  ReviewRule(const Predictor& predictor, const OutputConfig& output);

  bool marks(const Query& query, const Prediction& prediction) const;

 private:
  void aim_for_accuracy(double accuracy);
  void aim_for_recall(std::string_view setting);

  const Predictor& predictor_;
  std::optional<double> most_confidence_;  // of a row that is marked for accuracy
  int32_t label_ = 0;                      // to catch
  std::optional<float> least_score_;       // for that label, of a row that is marked for recall
};

}  // namespace sentio
