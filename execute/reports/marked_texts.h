#pragma once

#include <deque>

#include "execute/reports/report.h"

namespace sentio {

// Texts with the targets that a person marked in them, beside those that an extractor finds.
class MarkedTexts {
 public:
  // Gathers the rows whose numbers `wanted` accepts by their text, wherever they stand, and has the model read each.
  MarkedTexts(const Predictor& predictor, const std::vector<Source>& sources, InputConfig config,
              const std::function<bool(int64_t row)>& wanted);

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

  void read(const std::vector<Source>& sources, const InputConfig& config, const std::function<bool(int64_t)>& wanted);

  Labels labels_;
  std::deque<Text> texts_;
  int64_t rows_ = 0;
};

}  // namespace sentio
