#pragma once

#include <deque>
#include <unordered_map>

#include "execute/reports/extraction_score.h"
#include "execute/reports/report.h"

namespace sentio {

// Texts with the targets that a person marked in them, beside those that an extractor finds.
class MarkedTexts {
 public:
  explicit MarkedTexts(Labels labels) : labels_(std::move(labels)) {}
  MarkedTexts(MarkedTexts&&) noexcept = default;  // a copy would point into the original

  // Gathers rows by their text, wherever they stand. A text with no target has kNoLabel.
  void add(Quote row, Span target, int32_t label);

  // Has the model read each text.
  void find_targets(const Predictor& predictor);

  ExtractionScore score() const;

  // What makes the confidences match how often the targets are right. The predictor must have had none.
  Calibration calibration() const;

  Report report(const SeenTexts& seen, std::string_view scored_on) const;

  // The most confident wrong targets, and then the first that were missed.
  void write_mistakes(const Path& path) const;

 private:
  struct Text {
    Quote quote;
    std::vector<Mention> marked = {};
    std::vector<Mention> found = {};
  };

  Labels labels_;
  std::deque<Text> texts_;
  std::unordered_map<std::string_view, Text*> by_text_;
  int64_t rows_ = 0;
  int64_t unreadable_ = 0;
};

}  // namespace sentio
