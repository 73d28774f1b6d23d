#pragma once

#include <deque>
#include <unordered_map>

#include "execute/reports/extraction_score.h"
#include "execute/tasks/scorer.h"

namespace sentio {

// Scores the targets that an extractor finds in each text against those that a person marked. It gathers a text's rows
// wherever they stand.
class SpanScorer : public Scorer {
 public:
  explicit SpanScorer(const Schema& schema) : Scorer(schema) {}
  // A copy would point into the original.
  SpanScorer(const SpanScorer&) = delete;
  SpanScorer& operator=(const SpanScorer&) = delete;

  void add(const LabelledRow& row, const Prediction& prediction) override;
  Calibration calibrate() override;
  Validation validation(std::span<const float> label_weights) const override;

  // The most confident wrong targets, and then the first that were missed.
  void write_mistakes(const Path& path, std::string_view verb) const override;

 protected:
  Report figures(const SeenTexts& seen) const override;

 private:
  struct Text {
    Quote quote;
    bool is_unreadable = false;
    std::vector<LabelledSpan> marked = {};
    std::vector<LabelledSpan> found = {};
  };

  ExtractionScore matches() const;

  std::deque<Text> texts_;
  std::unordered_map<std::string_view, Text*> by_text_;
  int64_t rows_ = 0;
};

// The two logits, of being wrong and of being right, that a temperature calibrates.
Logits correctness_logits(float probability);

}  // namespace sentio
