#pragma once

#include <chrono>

#include "execute/training/gradients.h"
#include "execute/training/hooks.h"
#include "execute/training/plan.h"
#include "execute/training/train_state.h"
#include "execute/training/training_data.h"

namespace sentio {

// The training loop, a step at a time. It validates after each epoch, and remembers the best weights.
class Trainer {
 public:
  Trainer(const TrainingSetup& setup, const Plan& plan, Model model, const TrainingData& data, ProcessGroup& group);

  bool finished() const;

  // Returns the validation, if the step ends an epoch. A GPU runs some steps ahead of the host, so a loss that diverges
  // may throw from a later step.
  std::optional<Validation> step();
  // Waits for those steps, and enters them in the state. Call it before saving.
  void flush_losses();

  Progress progress(std::string_view phase) const;
  int64_t epoch() const { return (state_.step - 1) / steps_per_epoch_ + 1; }  // of the last step

  // Ends the run: the model, with the weights that were best on valid.
  Model best_model();

  const Model& model() const { return model_; }
  const TrainState& state() const { return state_; }

  // The trainer's own tensors beyond the weights: the optimizer's moments and the best weights so far.
  NamedTensors tensors() const;

  // Goes on from `state`, with a new schedule if the plan is longer than the one that it had.
  void resume(TrainState state);
  // Takes on the state, the weights and the moments of rank 0.
  void sync_with_rank_zero();
  int64_t bytes_sent_per_step() const { return gradients_.bytes_sent_per_step(); }

 private:
  int64_t texts() const { return gradients_.texts(); }
  std::span<const int64_t> next_texts();
  void log_interval(double rate);
  Validation validate() const;
  Validation end_epoch();
  [[noreturn]] void fail_as_diverged(double loss, int64_t step) const;

  const TrainingSetup& setup_;
  ProcessGroup& group_;
  Plan plan_;
  Model model_;
  std::span<const LabelledRow> valid_;
  AdamW optimizer_;
  BatchGradients gradients_;
  int64_t steps_per_epoch_;
  double peak_rate_;
  NamedTensors best_weights_;
  TrainState state_;

  std::vector<int64_t> order_;         // of the texts in this epoch
  std::vector<Tensor> unread_losses_;  // of the last steps; NaN where the gradient was not finite
  std::vector<int64_t> unread_texts_;
  double recent_loss_ = 0;
  int64_t first_step_ = 0;  // of this process
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace sentio
