#include "execute/prediction/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace sentio {
namespace {

constexpr int kLeastRecall = 50;  // percent

// The log loss has one minimum in the temperature: where the logit that the model expects equals the true label's.
double fit_temperature(const std::vector<Logits>& logits, const std::vector<int32_t>& true_labels) {
  // Label smoothing, worth one row, keeps a few rows that are all right from making the model certain.
  const double smoothing = 2.0 / static_cast<double>(true_labels.size() + 2);
  double low = 0.05;
  double high = 50;
  while (high / low > 1.001) {
    const double middle = std::sqrt(low * high);
    double excess = 0;
    for (size_t row = 0; row < true_labels.size(); ++row) {
      const auto& raw = logits[row];
      const double mean = std::reduce(raw.begin(), raw.end(), 0.0) / static_cast<double>(raw.size());
      excess += std::inner_product(raw.begin(), raw.end(), softmax(raw, middle).begin(), 0.0);
      excess -= std::lerp(double{raw[true_labels[row]]}, mean, smoothing);
    }
    if (excess > 0) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// Conformal quantiles: of n scores, the one of rank ⌊(1 - recall)(n + 1)⌋ from the lowest.
std::vector<float> thresholds_for_recall(std::vector<float> scores) {
  std::ranges::sort(scores);
  std::vector<float> thresholds;
  for (int percent = kLeastRecall; percent < 100; ++percent) {
    const size_t rank = (100 - percent) * (scores.size() + 1) / 100;
    thresholds.push_back(rank == 0 ? 0 : scores[rank - 1]);
  }
  return thresholds;
}

}  // namespace

std::vector<float> softmax(const Logits& logits, double temperature) {
  const float most = std::ranges::max(logits);
  std::vector<float> scores(logits.size());
  double total = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    scores[i] = std::exp((logits[i] - most) / temperature);
    total += scores[i];
  }
  for (float& score : scores) score /= total;
  return scores;
}

int32_t best_label(std::span<const float> scores) {
  return static_cast<int32_t>(std::ranges::max_element(scores) - scores.begin());
}

std::optional<Cutoff> Calibration::cutoff_for(double accuracy) const {
  // Counting one more row, a wrong one, offsets the luck of picking the best-looking cutoff.
  const auto reaches = [&](const Cutoff& cutoff) {
    return static_cast<double>(cutoff.rows - cutoff.errors) >= accuracy * static_cast<double>(cutoff.rows + 1);
  };
  for (const auto& cutoff : std::views::reverse(cutoffs)) {
    if (reaches(cutoff)) return cutoff;
  }
  return std::nullopt;
}

float Calibration::threshold_for(int32_t label, double recall) const {
  if (label >= std::ssize(recall_thresholds)) return 0;
  const auto index = static_cast<int64_t>(std::ceil(100 * recall - 1e-9)) - kLeastRecall;
  return index < std::ssize(recall_thresholds[label]) ? recall_thresholds[label][index] : 0;
}

Calibration calibrate(const std::vector<Logits>& logits, const std::vector<int32_t>& true_labels) {
  if (true_labels.empty()) return {};
  Calibration calibration{fit_temperature(logits, true_labels), std::ssize(true_labels), {}};
  std::vector<std::pair<double, bool>> answers;                        // confidence, wrong
  std::vector<std::vector<float>> true_scores(logits.front().size());  // by label
  for (size_t row = 0; row < true_labels.size(); ++row) {
    const auto scores = softmax(logits[row], calibration.temperature);
    answers.emplace_back(std::ranges::max(scores), best_label(scores) != true_labels[row]);
    true_scores[true_labels[row]].push_back(scores[true_labels[row]]);
  }
  for (const auto& scores : true_scores) calibration.recall_thresholds.push_back(thresholds_for_recall(scores));
  std::ranges::sort(answers, std::greater());

  // A cutoff at each error while they are few, and then at every 5% more of them.
  Cutoff above;
  int64_t next_kept = 0;
  for (const auto& [confidence, wrong] : answers) {
    if (wrong && above.errors == next_kept) {
      calibration.cutoffs.push_back({confidence, above.rows, above.errors});
      next_kept += 1 + next_kept / 20;
    }
    ++above.rows;
    if (wrong) ++above.errors;
  }
  calibration.cutoffs.push_back(above);
  return calibration;
}

}  // namespace sentio
