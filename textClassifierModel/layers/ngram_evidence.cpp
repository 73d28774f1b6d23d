#include "textClassifierModel/layers/ngram_evidence.h"

#include <numeric>

#include "textClassifierModel/layers/targets.h"
#include "textClassifierModel/runtime/profile.h"

namespace sentio {
namespace {

constexpr double kNgramDropout = 0.1;

// Naive Bayes: the log of each label's smoothed count, less their mean. A training text's own part in the counts is
// taken out, so that the model learns how far to trust them about texts that it has not seen.
void write_log_ratios(std::span<const int32_t> counts, const float* scales, int32_t own_label, float gain, float* out) {
  float mean = 0;
  for (int32_t label = 0; label < std::ssize(counts); ++label) {
    const auto count = static_cast<float>(std::max(0, counts[label] - (label == own_label ? 1 : 0)));
    out[label] = gain * std::log(1 + count * scales[label]);
    mean += out[label];
  }
  mean /= static_cast<float>(counts.size());
  for (size_t label = 0; label < counts.size(); ++label) out[label] -= mean;
}

}  // namespace

NgramEvidence::NgramEvidence(std::shared_ptr<const NgramCounts> counts, int64_t width)
    : counts_(std::move(counts)),
      projection_(register_module("projection", make_linear(int64_t{counts_->longest()} * counts_->labels(), width))),
      linear_(register_parameter("linear", torch::zeros({counts_->size(), counts_->labels()}))) {
  // Counts are scaled as if every label had as much text.
  for (int length = 1; length <= counts_->longest(); ++length) {
    const auto totals = counts_->totals(length);
    const double mean = std::reduce(totals.begin(), totals.end(), 0.0) / counts_->labels();
    for (const int64_t total : totals) label_scales_.push_back(mean / std::max<int64_t>(1, total));
  }
}

NgramEvidence::Output NgramEvidence::forward(const PackedBatch& batch) const {
  std::optional<Timed> timed("n-gram lookup");
  const auto rows = rows_of(batch);
  const auto features = ops::to_device_of(linear_, log_ratios(batch, rows));
  const auto bags = tf_idf(batch, rows);
  timed.reset();
  return {ops::linear(features, *projection_), ops::sum_bags(linear_, bags)};
}

Tensor NgramEvidence::logits(const PackedBatch& batch) const {
  return ops::sum_bags(linear_, tf_idf(batch, rows_of(batch)));
}

std::vector<int64_t> NgramEvidence::rows_of(const PackedBatch& batch) const {
  const size_t longest = counts_->longest();
  std::vector<int64_t> rows;
  rows.reserve(batch.tokens.size() * longest);
  if (batch.before.empty()) {
    for (int64_t text = 0; text < batch.texts(); ++text) counts_->find_rows(batch.text(text), rows);
    return rows;
  }
  // The first n-grams of a part begin in the part before.
  const Tokens context = batch.before.last(std::min(batch.before.size(), longest));
  std::vector<int32_t> tokens(context.begin(), context.end());
  tokens.insert(tokens.end(), batch.tokens.begin(), batch.tokens.end());
  counts_->find_rows(tokens, rows);
  rows.erase(rows.begin(), rows.begin() + context.size() * longest);
  return rows;
}

// An n-gram's TF-IDF weight in a text is a tenth or less, so the rate is high; and lower where more texts bring more
// steps.
double NgramEvidence::linear_rate_factor() const {
  return 20 * std::cbrt(2000 / std::max<double>(2000, counts_->texts()));
}

Tensor NgramEvidence::log_ratios(const PackedBatch& batch, const std::vector<int64_t>& rows) const {
  const int64_t longest = counts_->longest();
  const int64_t labels = counts_->labels();
  const auto gain = static_cast<float>(batch.is_for_training() ? 1 / (1 - kNgramDropout) : 1);
  std::vector<float> features(rows.size() * labels);
  for (int64_t text = 0; text < batch.texts(); ++text) {
    const int32_t own_label = batch.is_for_training() ? batch.labels[text] : -1;
    for (int64_t token = batch.text_offsets[text]; token < batch.text_offsets[text + 1]; ++token) {
      for (int64_t length = 0; length < longest; ++length) {
        const int64_t ngram = token * longest + length;
        if (rows[ngram] == NgramCounts::kAbsent || batch.drops(token, length + 1, kNgramDropout)) continue;
        write_log_ratios(counts_->counts(rows[ngram]), &label_scales_[length * labels], own_label, gain,
                         &features[ngram * labels]);
      }
    }
  }
  return as_tensor(features).view({-1, longest * labels});
}

// A bag for each answer. Each n-gram counts once in it, the more the nearer to its target, and its weights have unit
// length.
ops::Bags NgramEvidence::tf_idf(const PackedBatch& batch, const std::vector<int64_t>& rows) const {
  std::vector<int64_t> offsets{0};
  std::vector<int64_t> distinct;
  std::vector<float> weights;
  thread_local std::vector<bool> is_listed;
  is_listed.resize(std::max<size_t>(is_listed.size(), counts_->size()));
  const int64_t longest = counts_->longest();
  const auto add_bag = [&](int64_t text, const PackedBatch::Target* target) {
    float squares = 0;
    for (int64_t ngram = batch.text_offsets[text] * longest; ngram < batch.text_offsets[text + 1] * longest; ++ngram) {
      const int64_t row = rows[ngram];
      if (row == NgramCounts::kAbsent || is_listed[row]) continue;
      is_listed[row] = true;
      const auto counts = counts_->counts(row);
      const auto texts_with_it = static_cast<float>(std::reduce(counts.begin(), counts.end()));
      distinct.push_back(row);
      weights.push_back(1 + std::log(static_cast<float>(counts_->texts() + 1) / (texts_with_it + 1)));
      if (target) weights.back() *= nearness(ngram / longest, *target);
      squares += weights.back() * weights.back();
    }
    const float inverse_length = 1 / std::sqrt(squares);
    for (size_t i = offsets.back(); i < distinct.size(); ++i) {
      weights[i] *= inverse_length;
      is_listed[distinct[i]] = false;
    }
    offsets.push_back(std::ssize(distinct));
  };
  for (const auto& target : batch.targets) add_bag(target.text, &target);
  for (int64_t text = 0; batch.targets.empty() && text < batch.texts(); ++text) add_bag(text, nullptr);
  return {as_tensor(offsets), as_tensor(distinct), as_tensor(weights)};
}

}  // namespace sentio
