#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace sentio {

// A model's raw scores for one text, one for each label.
using Logits = std::vector<float>;

std::vector<float> softmax(const Logits& logits, double temperature = 1);
int32_t best_label(std::span<const float> scores);

// Of the held-out rows more confident than this, so many were wrong.
struct Cutoff {
  double confidence = 0;
  int64_t rows = 0;
  int64_t errors = 0;
};

// What held-out rows say about how far to believe a model.
struct Calibration {
  double temperature = 1;
  int64_t rows = 0;
  std::vector<Cutoff> cutoffs;  // from the most confident down

  // For each label, and each recall from 50% to 99%: the score that so many of the label's rows reach, or 0 if they are
  // too few to tell.
  std::vector<std::vector<float>> recall_thresholds = {};

  // The lowest cutoff above which answers reach `accuracy`, if the rows are enough to show one.
  std::optional<Cutoff> cutoff_for(double accuracy) const;

  // The score for `label` that a share `recall` of its rows reach; 0 if that is not known.
  float threshold_for(int32_t label, double recall) const;
};

// Temperature scaling, from the logits of held-out rows.
Calibration calibrate(const std::vector<Logits>& logits, const std::vector<int32_t>& true_labels);

}  // namespace sentio
