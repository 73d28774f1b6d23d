#include "execute/tasks/label_scorer.h"

#include <spdlog/spdlog.h>

#include "data_util/io/hash.h"
#include "execute/reports/label_report.h"

namespace sentio {

void LabelScorer::add(const LabelledRow& row, const Prediction& prediction) {
  constexpr size_t kMostBytesOfMistakes = size_t{8} << 20;
  const int32_t label = labels().number_of(row);
  if (prediction.answers.empty()) {
    spdlog::warn("{}, line {}: skipped, as the model finds no word in it", row.file, row.line);
    return;
  }
  Outcome& outcome = outcomes_.emplace_back(prediction.value(), label);
  outcome.tokens = prediction.tokens;
  outcome.text_hash = hash_text(row.text);
  outcome.target = prediction.answers.front().about;
  outcome.is_unreadable = prediction.is_unreadable;
  if (keeps_logits_) std::ranges::copy(prediction.value().logits, std::back_inserter(logits_));
  if (outcome.right()) return;

  mistakes_.push_back({outcomes_.size() - 1, quote(row)});
  bytes_since_pruning_ += sizeof(Mistake) + row.text.size();
  if (bytes_since_pruning_ < kMostBytesOfMistakes) return;
  mistakes_ = worst_mistakes();
  bytes_since_pruning_ = 0;
}

Calibration LabelScorer::calibrate() {
  std::vector<Logits> logits;
  std::vector<int32_t> true_labels;
  for (size_t row = 0; row < outcomes_.size(); ++row) {
    const auto own = std::span(logits_).subspan(row * labels().size(), labels().size());
    logits.emplace_back(own.begin(), own.end());
    true_labels.push_back(outcomes_[row].label);
  }
  Calibration calibration = sentio::calibrate(logits, true_labels);
  for (size_t row = 0; row < outcomes_.size(); ++row) {
    outcomes_[row].take(Value::from_logits(std::move(logits[row]), calibration.temperature));
  }
  return calibration;
}

// Epochs are compared by their loss, since on a few hundred rows accuracy is too noisy to choose by.
Validation LabelScorer::validation(std::span<const float> label_weights) const {
  double loss = 0;
  for (const Outcome& outcome : outcomes_) loss += outcome.loss() * label_weights[outcome.label] / outcomes_.size();
  const Summary summary = summarise(outcomes_, labels().size());
  return {.loss = loss,
          .figures = {{"valid_loss", loss}, {"valid_accuracy", summary.accuracy}, {"valid_macro_f1", summary.macro_f1}},
          .summary = fmt::format("valid accuracy {:.2f}%, valid loss {:.4f}", 100 * summary.accuracy, loss)};
}

Report LabelScorer::figures(const SeenTexts& seen) const {
  if (outcomes_.empty()) return {{"rows", 0}};
  return label_figures(outcomes_, labels(), seen);
}

std::vector<LabelScorer::Mistake> LabelScorer::worst_mistakes() const {
  std::vector<Mistake> worst = mistakes_;
  std::ranges::stable_sort(worst, {}, [&](const Mistake& mistake) { return outcomes_[mistake.row].label_score; });
  worst.resize(std::min(worst.size(), kMistakesListed));
  return worst;
}

void LabelScorer::write_mistakes(const Path& path, std::string_view verb) const {
  std::vector<Finding> findings;
  for (const Mistake& mistake : worst_mistakes())
    findings.push_back({kDisagreement, outcomes_[mistake.row], mistake.quote});
  write_findings(findings, labels(), path, verb);
}

}  // namespace sentio
