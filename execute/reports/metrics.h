#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "execute/prediction/predictor.h"

namespace sentio {

// How a model did on one labelled row.
struct Outcome {
  Outcome(const Prediction& prediction, int32_t true_label, uint64_t hash, Span about = {});

  bool right() const { return label == predicted; }
  double loss() const { return -std::log(std::max(label_score, 1e-30F)); }

  int32_t label;
  int32_t predicted;
  float confidence;
  float label_score;  // what it gave the true label
  int32_t tokens;
  uint64_t text_hash;
  Span target;
  bool is_unreadable;
};
using Outcomes = std::vector<Outcome>;

Outcomes outcomes_of(const Predictor& predictor, const std::vector<Logits>& logits, const Examples& examples);

struct LabelScores {
  int64_t rows = 0;
  double precision = 0;  // 0 for a label that is never predicted
  double recall = 0;
  double f1 = 0;
};

struct Summary {
  int64_t rows = 0;
  double accuracy = 0;
  double macro_f1 = 0;  // over the labels that occur or are predicted
  double loss = 0;
  double confidence = 0;                        // the mean
  std::vector<std::vector<int64_t>> confusion;  // [true][predicted]
  std::vector<LabelScores> labels;
};

Summary summarise(const Outcomes& outcomes, int32_t labels);

// Wilson's 95% interval.
std::pair<double, double> accuracy_interval(double accuracy, int64_t rows);

}  // namespace sentio
