#pragma once

#include "execute/prediction/model.h"
#include "execute/training/exchange.h"

namespace sentio {

// Runs a batch of training texts through both passes, shared among a team's members and their threads.
class BatchGradients {
 public:
  // All of these must outlive it.
  BatchGradients(const Config& config, const Model& model, const Examples& train, const AdamW& optimizer,
                 ProcessGroup& group);

  // The gradients of the mean loss, for the step that follows `steps_done`.
  std::vector<GradientSum> of(std::span<const int64_t> texts, int64_t steps_done);

  // A text's targets count as one.
  int64_t texts() const { return std::ssize(starts_of_texts_) - 1; }
  const std::vector<float>& label_weights() const { return label_weights_; }
  int64_t bytes_sent_per_step() const { return exchange_.bytes_per_step(); }

 private:
  std::span<const Example> rows_of(int64_t text) const;
  int64_t tokens_of(int64_t text) const { return model_.windowing().cost(inputs_of(rows_of(text))); }
  std::vector<std::vector<int64_t>> deal(std::span<const int64_t> texts, int64_t budget, int64_t shares) const;
  std::vector<GradientSum> on_threads(std::span<const int64_t> texts, double weight, int64_t steps_done) const;
  void add_part(const std::vector<int64_t>& texts, double weight, int64_t steps_done, GradientSum& sum) const;
  void add_goal(const Example& row, double weight, std::vector<float>& goals) const;

  const Config& config_;
  const Model& model_;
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
