#include "execute/reports/metrics.h"

#include <algorithm>
#include <cmath>

namespace sentio {

Summary summarise(const Outcomes& outcomes, int32_t labels) {
  Summary summary;
  summary.rows = std::ssize(outcomes);
  summary.confusion.assign(labels, std::vector<int64_t>(labels));
  summary.labels.resize(labels);
  std::vector<int64_t> predicted(labels);
  for (const auto& outcome : outcomes) {
    ++summary.confusion[outcome.label][outcome.predicted];
    ++summary.labels[outcome.label].rows;
    ++predicted[outcome.predicted];
    summary.loss += ratio(outcome.loss(), summary.rows);
    summary.confidence += ratio(outcome.confidence, summary.rows);
  }
  int64_t labels_in_play = 0;
  for (int32_t label = 0; label < labels; ++label) {
    auto& scores = summary.labels[label];
    const auto right = static_cast<double>(summary.confusion[label][label]);
    scores.precision = ratio(right, predicted[label]);
    scores.recall = ratio(right, scores.rows);
    scores.f1 = ratio(2 * right, scores.rows + predicted[label]);
    summary.accuracy += right;
    summary.macro_f1 += scores.f1;
    if (scores.rows + predicted[label] > 0) ++labels_in_play;
  }
  summary.accuracy = ratio(summary.accuracy, summary.rows);
  summary.macro_f1 = ratio(summary.macro_f1, labels_in_play);
  return summary;
}

std::pair<double, double> accuracy_interval(double accuracy, int64_t rows) {
  constexpr double kZ = 1.959964;
  const double spread = ratio(kZ * kZ, rows);
  const double centre = accuracy + spread / 2;
  const double reach = std::sqrt(spread * (accuracy * (1 - accuracy) + spread / 4));
  return {std::max(0.0, (centre - reach) / (1 + spread)), std::min(1.0, (centre + reach) / (1 + spread))};
}

}  // namespace sentio
