#pragma once

#include "execute/tasks/task.h"
#include "execute/training/exchange.h"
#include "execute/training/setup.h"

namespace sentio {

// Runs a batch of training texts forward and backward, shared among the ranks and their threads.
class BatchGradients {
 public:
  // All of these must outlive it.
  BatchGradients(const TrainingSetup& setup, const Model& model, const Examples& train, const AdamW& optimizer,
                 ProcessGroup& group);

  // The gradients of the mean loss, for the step that follows `steps_done`.
  std::vector<GradientSum> compute(std::span<const int64_t> texts, int64_t steps_done);

  // A text's targets count as one.
  int64_t texts() const { return std::ssize(starts_of_texts_) - 1; }
  const std::vector<float>& label_weights() const { return label_weights_; }
  int64_t bytes_sent_per_step() const { return exchange_.bytes_per_step(); }

 private:
  std::span<const Example> rows_of(int64_t text) const;
  std::vector<std::vector<int64_t>> divide(std::span<const int64_t> texts, int64_t budget, int64_t shares) const;
  std::vector<GradientSum> on_threads(std::span<const int64_t> texts, double weight, int64_t steps_done) const;
  void add_micro_batch(const std::vector<int64_t>& texts, double weight, int64_t steps_done, GradientSum& sum) const;
  void add_loss_target(const Example& row, double weight, std::vector<float>& targets) const;

  const TrainingSetup& setup_;
  const Model& model_;
  const Task& task_;
  const Examples& train_;
  ProcessGroup& group_;
  std::vector<int64_t> starts_of_texts_;  // in train_
  std::vector<float> label_weights_;
  std::vector<Tensor> parameters_;
  GradientExchange exchange_{group_};
};

// What a seed's random numbers are for.
enum Stream : uint8_t { kOrderStream, kDropoutStream };

}  // namespace sentio
