#pragma once

#include "execute/reports/findings.h"
#include "execute/tasks/scorer.h"

namespace sentio {

// Scores one label for each row. Of the texts, it keeps only those of the worst mistakes.
class LabelScorer : public Scorer {
 public:
  explicit LabelScorer(const Schema& schema) : Scorer(schema) {}

  void add(const LabelledRow& row, const Prediction& prediction) override;
  Calibration calibrate() override;
  void forgo_calibration() override { keeps_logits_ = false; }
  Validation validation(std::span<const float> label_weights) const override;
  void write_mistakes(const Path& path, std::string_view verb) const override;

 protected:
  Report figures(const SeenTexts& seen) const override;

 private:
  struct Mistake {
    size_t row;  // in outcomes_
    Quote quote;
  };

  std::vector<Mistake> worst_mistakes() const;

  Outcomes outcomes_;
  bool keeps_logits_ = true;
  std::vector<float> logits_;  // of each outcome, end to end
  std::vector<Mistake> mistakes_;
  size_t bytes_since_pruning_ = 0;
};

}  // namespace sentio
