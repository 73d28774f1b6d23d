#include "execute/training/gradients.h"

#include <ranges>

#include <torch/csrc/autograd/autograd.h>

#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

// A batch runs in micro-batches of about this many tokens, which bounds memory and keeps the activations in cache.
constexpr int64_t kMicroBatchTokens = 1024;

// Each further one costs a large model a pass over all its gradients, so its micro-batches are longer.
constexpr int64_t kMicroBatchTokensOfLargeModel = 1536;

// Up to this many weights in the layers, a thread can afford a gradient of its own.
constexpr int64_t kMostWeightsPerThread = 2'000'000;

// Their mean over the rows is 1.
std::vector<float> weights_of_labels(const TrainingConfig& config, const Examples& train, int labels) {
  std::vector<float> weights(labels, 1);
  if (config.class_weights == ClassWeights::kNone) return weights;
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

BatchGradients::BatchGradients(const TrainingSetup& setup, const Model& model, const Examples& train,
                               const AdamW& optimizer, ProcessGroup& group)
    : setup_(setup),
      model_(model),
      task_(task_of(model.schema)),
      train_(train),
      group_(group),
      starts_of_texts_(starts_of_texts(inputs_of(train))),
      label_weights_(weights_of_labels(setup.training, train, model.schema.labels().size())) {
  for (const auto& [name, value] : optimizer.parameters()) parameters_.push_back(value);
}

std::span<const Example> BatchGradients::rows_of(int64_t text) const {
  return {train_.begin() + starts_of_texts_[text], train_.begin() + starts_of_texts_[text + 1]};
}

std::vector<std::vector<int64_t>> BatchGradients::divide(std::span<const int64_t> texts, int64_t budget,
                                                         int64_t shares) const {
  const Windowing windowing = model_.windowing();
  std::vector<int64_t> lengths;
  for (const int64_t text : texts) lengths.push_back(task_.packed_tokens(inputs_of(rows_of(text)), windowing));
  auto groups = group_by_tokens(lengths, budget, shares);
  for (int64_t& index : std::views::join(groups)) index = texts[index];
  return groups;
}

// The ranks take equal shares of the tokens.
std::vector<GradientSum> BatchGradients::compute(std::span<const int64_t> texts, int64_t steps_done) {
  // A GPU draws its dropout masks from LibTorch's generator.
  if (!current_device().place.is_cpu()) at::manual_seed(mix(setup_.seed, kDropoutStream, steps_done, group_.rank));
  int64_t terms = 0;
  for (const int64_t text : texts) terms += task_.loss_terms(inputs_of(rows_of(text)));
  const double weight = 1 / static_cast<double>(terms);
  if (group_.size == 1) return on_threads(texts, weight, steps_done);

  const auto shares = divide(texts, INT_MAX, group_.size);
  if (group_.rank < std::ssize(shares)) return {exchange_.sum(on_threads(shares[group_.rank], weight, steps_done))};
  // A rank with no text runs one at weight 0, so that it has gradients of the right shapes to send.
  return {exchange_.sum(on_threads(texts.first(1), 0, steps_done))};
}

// With a small model each thread takes whole texts through both passes; with a large one the threads share each op.
std::vector<GradientSum> BatchGradients::on_threads(std::span<const int64_t> texts, double weight,
                                                    int64_t steps_done) const {
  const bool on_cpu = current_device().place.is_cpu();
  const bool is_small = weights_in_layers(model_.config) <= kMostWeightsPerThread;
  const int64_t threads = on_cpu && is_small ? free_threads() : 1;
  const int64_t tokens_on_cpu = is_small ? kMicroBatchTokens : kMicroBatchTokensOfLargeModel;
  const auto micro_batches = divide(texts, on_cpu ? tokens_on_cpu : kTokensAtOnceOnGpu, threads);
  std::vector<GradientSum> sums(std::min(threads, std::ssize(micro_batches)));
  parallel_each(std::ssize(sums), [&](int64_t thread) {
    for (size_t i = thread; i < micro_batches.size(); i += sums.size()) {
      add_micro_batch(micro_batches[i], weight, steps_done, sums[thread]);
    }
  });
  return sums;
}

void BatchGradients::add_micro_batch(const std::vector<int64_t>& texts, double weight, int64_t steps_done,
                                     GradientSum& sum) const {
  const Windowing windowing = model_.windowing();
  PackedBatch batch;
  std::vector<float> targets;
  for (const int64_t text : texts) {
    const auto rows = rows_of(text);
    task_.pack(inputs_of(rows), windowing, batch);
    batch.mark_for_training(rows.front().label, mix(setup_.seed, kDropoutStream, steps_done, text));
    for (const Example& row : rows) add_loss_target(row, weight, targets);
  }
  const int64_t labels = model_.schema.labels().size();
  const auto by_answer = as_tensor(targets).view({std::ssize(targets) / labels, labels});
  const auto losses = model_.classifier->losses(batch, {by_answer, weight});
  sum.add(losses.front().detach(), torch::autograd::grad(losses, parameters_));
}

// The probability that each label should get: smoothed, and times the row's weight.
void BatchGradients::add_loss_target(const Example& row, double weight, std::vector<float>& targets) const {
  if (row.label == kNoLabel) return;
  const int32_t labels = model_.schema.labels().size();
  for (int32_t label = 0; label < labels; ++label) {
    const double one_hot = label == row.label ? 1 : 0;
    const double probability = row.soft_label.empty() ? one_hot : row.soft_label[label];
    const double smoothed = std::lerp(probability, 1.0 / labels, setup_.training.label_smoothing);
    targets.push_back(static_cast<float>(smoothed * weight * label_weights_[row.label]));
  }
}

}  // namespace sentio
