#pragma once

#include <chrono>

#include "execute/model.h"
#include "execute/training/hooks.h"
#include "execute/training/optimizer.h"
#include "execute/training/plan.h"
#include "execute/training/train_state.h"

namespace sentio {

// The training loop, a step at a time. It validates after each epoch, and remembers the best weights.
class Trainer {
 public:
  Trainer(const Config& config, const Plan& plan, Model model, const Examples& train, const Examples& valid);

  bool finished() const;

  // Throws if the loss diverges.
  void step();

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

 private:
  int64_t texts() const { return std::ssize(starts_of_texts_) - 1; }
  std::span<const Example> rows_of(int64_t text) const;
  std::span<const int64_t> next_texts();
  std::vector<GradientSum> gradients_of(std::span<const int64_t> texts) const;
  void add_gradients(const std::vector<int64_t>& texts, double weight, GradientSum& sum) const;
  void add_goal(const Example& row, double weight, std::vector<float>& goals) const;
  void record_stretch(double rate);
  void end_epoch();
  [[noreturn]] void fail_as_diverged(double loss) const;

  const Config& config_;
  Plan plan_;
  Model model_;
  const Examples& train_;
  const Examples& valid_;
  std::vector<int64_t> starts_of_texts_;  // in train_
  int64_t steps_per_epoch_;
  double peak_rate_;
  std::vector<float> label_weights_;
  bool threads_take_texts_;
  std::vector<Tensor> parameters_;
  AdamW optimizer_;
  NamedTensors best_weights_;
  TrainState state_;

  std::vector<int64_t> order_;  // of the texts in this epoch
  double recent_loss_ = 0;
  int64_t first_step_ = 0;  // of this process
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace sentio
