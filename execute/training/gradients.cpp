#include "execute/training/gradients.h"

#include <ranges>

#include <torch/csrc/autograd/autograd.h>

#include "execute/training/plan.h"
#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

// A batch runs in parts of about this many tokens, which bounds memory and keeps the activations in cache.
constexpr int64_t kPartTokens = 1024;

// Up to this many weights in the layers, a thread can afford a gradient of its own.
constexpr int64_t kMostWeightsPerThread = 2'000'000;

// Their mean over the rows is 1.
std::vector<float> weights_of_labels(const TrainingConfig& config, const Examples& train, int labels) {
  std::vector<float> weights(labels, 1);
  if (config.class_weights == "none") return weights;
  std::vector<int64_t> counts(labels);
  for (const auto& example : train) {
    if (example.label != kNoLabel) ++counts[example.label];
  }
  for (int label = 0; label < labels; ++label) {
    weights[label] =
        static_cast<float>(train.size()) / static_cast<float>(labels * std::max<int64_t>(1, counts[label]));
  }
  return weights;
}

}  // namespace

BatchGradients::BatchGradients(const Config& config, const Model& model, const Examples& train, const AdamW& optimizer,
                               ProcessGroup& group)
    : config_(config),
      model_(model),
      train_(train),
      group_(group),
      starts_of_texts_(starts_of_texts(inputs_of(train))),
      label_weights_(weights_of_labels(config, train, model.labels.size())) {
  for (const auto& [name, value] : optimizer.parameters()) parameters_.push_back(value);
}

std::span<const Example> BatchGradients::rows_of(int64_t text) const {
  return {train_.begin() + starts_of_texts_[text], train_.begin() + starts_of_texts_[text + 1]};
}

std::vector<std::vector<int64_t>> BatchGradients::deal(std::span<const int64_t> texts, int64_t budget,
                                                       int64_t shares) const {
  std::vector<int64_t> lengths;
  for (const int64_t text : texts) lengths.push_back(tokens_of(text));
  auto groups = group_by_tokens(lengths, budget, shares);
  for (int64_t& index : std::views::join(groups)) index = texts[index];
  return groups;
}

// The members take equal shares of the tokens.
std::vector<GradientSum> BatchGradients::of(std::span<const int64_t> texts, int64_t steps_done) {
  if (!current_device().place.is_cpu())
    at::manual_seed(mix(config_.seed, kDropoutStream, steps_done, group_.rank));  // for its dropout
  int64_t choices = 0;                                                            // that the loss is the mean over
  for (const int64_t text : texts)
    choices += model_.config.finds_targets() ? tokens_of(text) : std::ssize(rows_of(text));
  const double weight = 1 / static_cast<double>(choices);
  if (group_.size == 1) return on_threads(texts, weight, steps_done);
  const auto shares = deal(texts, INT_MAX, group_.size);
  // One that gets no text runs another's for nothing, and so has gradients of the right shapes to send.
  const bool has_share = group_.rank < std::ssize(shares);
  return {exchange_.sum(has_share ? on_threads(shares[group_.rank], weight, steps_done)
                                  : on_threads(texts.first(1), 0, steps_done))};
}

// With a small model each thread takes whole texts through both passes; with a large one the threads share each op.
std::vector<GradientSum> BatchGradients::on_threads(std::span<const int64_t> texts, double weight,
                                                    int64_t steps_done) const {
  const bool on_cpu = current_device().place.is_cpu();
  const int64_t threads = on_cpu && weights_in_layers(model_.config) <= kMostWeightsPerThread ? free_threads() : 1;
  const auto parts = deal(texts, on_cpu ? kPartTokens : kTokensAtOnceOnGpu, threads);
  std::vector<GradientSum> sums(std::min(threads, std::ssize(parts)));
  parallel_each(std::ssize(sums), [&](int64_t thread) {
    for (size_t part = thread; part < parts.size(); part += sums.size())
      add_part(parts[part], weight, steps_done, sums[thread]);
  });
  return sums;
}

void BatchGradients::add_part(const std::vector<int64_t>& texts, double weight, int64_t steps_done,
                              GradientSum& sum) const {
  const Windowing windowing = model_.windowing();
  PackedBatch batch;
  std::vector<float> goals;
  for (const int64_t text : texts) {
    const auto rows = rows_of(text);
    batch.add(inputs_of(rows), windowing);
    batch.train_on(rows.front().label, mix(config_.seed, kDropoutStream, steps_done, text));
    for (const Example& row : rows) add_goal(row, weight, goals);
  }
  const auto losses = model_.classifier->losses(
      batch, {as_tensor(goals).view({std::ssize(goals) / model_.labels.size(), model_.labels.size()}), weight});
  sum.add(losses.front().detach(), torch::autograd::grad(losses, parameters_));
}

// The score that each label should get: smoothed, and times the row's weight.
void BatchGradients::add_goal(const Example& row, double weight, std::vector<float>& goals) const {
  if (row.label == kNoLabel) return;
  const int32_t labels = model_.labels.size();
  for (int32_t label = 0; label < labels; ++label) {
    const double hard = label == row.label ? 1 : 0;
    const double goal =
        std::lerp(row.soft_label.empty() ? hard : row.soft_label[label], 1.0 / labels, config_.label_smoothing);
    goals.push_back(static_cast<float>(goal * weight * label_weights_[row.label]));
  }
}

}  // namespace sentio
