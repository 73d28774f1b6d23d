#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "execute/prediction/prediction.h"

namespace sentio {

// 0 if there is no whole.
inline double ratio(double part, int64_t whole) {
  return whole == 0 ? 0 : part / static_cast<double>(whole);
}

// How a model did on one labelled row.
struct Outcome {
  Outcome(const Value& value, int32_t true_label) : label(true_label) { take(value); }

  void take(const Value& value) {
    predicted = value.label;
    confidence = value.confidence;
    label_score = value.scores[label];
  }

  bool right() const { return label == predicted; }
  double loss() const { return -std::log(std::max(label_score, 1e-30F)); }

  int32_t label;
  int32_t predicted = 0;
  float confidence = 0;
  float label_score = 0;  // what it gave the true label
  int32_t tokens = 0;
  uint64_t text_hash = 0;
  Span target;
  bool is_unreadable = false;
};
using Outcomes = std::vector<Outcome>;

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
