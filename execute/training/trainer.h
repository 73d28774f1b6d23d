#pragma once

#include <chrono>

#include "execute/prediction/model.h"
#include "execute/training/gradients.h"
#include "execute/training/hooks.h"
#include "execute/training/plan.h"
#include "execute/training/train_state.h"

namespace sentio {

// The training loop, a step at a time. It validates after each epoch, and remembers the best weights.
class Trainer {
 public:
  Trainer(const Config& config, const Plan& plan, Model model, const Examples& train, const Examples& valid,
          ProcessGroup& group);

  bool finished() const;

  // A GPU runs some steps ahead of the host, so a loss that diverges may throw from a later step.
  void step();
  // Waits for those steps, and enters them in the state. Call it before saving.
  void catch_up();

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
  // Takes on the place, the weights and the moments of the team's leader.
  void follow_leader();
  int64_t bytes_sent_per_step() const { return gradients_.bytes_sent_per_step(); }

 private:
  int64_t texts() const { return gradients_.texts(); }
  std::span<const int64_t> next_texts();
  void record_stretch(double rate);
  void end_epoch();
  [[noreturn]] void fail_as_diverged(double loss, int64_t step) const;

  const Config& config_;
  ProcessGroup& group_;
  Plan plan_;
  Model model_;
  const Examples& valid_;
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
