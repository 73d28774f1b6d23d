#include "execute/training/trainer.h"

#include <fmt/format.h>

#include "data_util/io/random.h"
#include "execute/runtime/broadcast.h"
#include "execute/tasks/model_predictor.h"
#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/runtime/not_a_number.h"

namespace sentio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Validation, loss, figures, summary)

namespace {

using Clock = std::chrono::steady_clock;

// No model that still learns anything is this wrong, on average, about a batch.
constexpr double kDivergedLoss = 200;

constexpr int64_t kLinesPerEpoch = 10;
constexpr size_t kMostStepsAhead = 64;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Model on_current_device(Model model) {
  model.classifier->to(current_device().place);
  return model;
}

}  // namespace

Trainer::Trainer(const TrainingSetup& setup, const Plan& plan, Model model, const TrainingData& data,
                 ProcessGroup& group)
    : setup_(setup),
      group_(group),
      plan_(plan),
      model_(on_current_device(std::move(model))),
      valid_(data.valid),
      optimizer_(model_.classifier->prepare_for_training(setup.training), setup.training),
      gradients_(setup, model_, data.train, optimizer_, group),
      steps_per_epoch_(plan.steps_per_epoch(texts())),
      peak_rate_(peak_learning_rate(setup, model_.config)) {
  model_.usual_length = data.usual_length;
  if (setup.uses_bf16) model_.classifier->multiply_in(ops::NumberType::kBf16);
  for (const auto& [name, value] : optimizer_.parameters()) best_weights_[name] = untouched_zeros_like(value);
  state_.schedule.end = plan.steps(texts());
}

bool Trainer::finished() const {
  return state_.step == state_.schedule.end ||
         (setup_.training.patience > 0 && state_.stale_epochs >= setup_.training.patience);
}

std::optional<Validation> Trainer::step() {
  const auto start = Clock::now();
  const auto batch = next_texts();
  const auto sums = gradients_.compute(batch, state_.step);
  const double rate = peak_rate_ * state_.schedule.factor(state_.step, setup_.training.warmup_fraction);
  ++state_.step;
  const auto norm = optimizer_.update(sums, rate, state_.step);
  unread_losses_.push_back(loss_of(sums) + norm * 0);  // NaN if the norm is not finite
  unread_texts_.push_back(std::ssize(batch));

  const int64_t into_epoch = state_.step % steps_per_epoch_;
  const bool ends_epoch = into_epoch == 0 || state_.step == state_.schedule.end;
  const bool ends_interval = ends_epoch || into_epoch * kLinesPerEpoch % steps_per_epoch_ < kLinesPerEpoch;
  if (current_device().place.is_cpu() || ends_interval || unread_losses_.size() == kMostStepsAhead) flush_losses();
  state_.interval.seconds += seconds_since(start);
  if (ends_interval) log_interval(rate);
  if (!ends_epoch || valid_.empty()) return std::nullopt;
  return end_epoch();
}

void Trainer::flush_losses() {
  if (unread_losses_.empty()) return;
  const auto losses = at::stack(unread_losses_).cpu();
  const double limit = kDivergedLoss * std::ranges::max(gradients_.label_weights());
  const int64_t first_unread = state_.step - losses.size(0);
  for (int64_t i = 0; i < losses.size(0); ++i) {
    const double loss = losses.const_data_ptr<float>()[i];
    if (std::isnan(loss) || loss >= limit) fail_as_diverged(loss, first_unread + i + 1);
    recent_loss_ = first_unread + i == first_step_ ? loss : std::lerp(recent_loss_, loss, 0.05);
    state_.interval.loss_sum += loss * static_cast<double>(unread_texts_[i]);
    state_.interval.texts += unread_texts_[i];
  }
  unread_losses_.clear();
  unread_texts_.clear();
}

std::span<const int64_t> Trainer::next_texts() {
  const int64_t first = state_.step % steps_per_epoch_ * plan_.batch_size;
  if (first == 0 || order_.empty()) {
    order_ = permutation(texts(), mix(setup_.seed, kOrderStream, state_.step / steps_per_epoch_));
  }
  return std::span(order_).subspan(first, std::min(plan_.batch_size, std::ssize(order_) - first));
}

void Trainer::log_interval(double rate) {
  const auto [loss_sum, seconds, texts] = std::exchange(state_.interval, {});
  state_.metrics.push_back({{"step", state_.step},
                            {"epoch", static_cast<double>(state_.step) / static_cast<double>(steps_per_epoch_)},
                            {"train_loss", loss_sum / static_cast<double>(texts)},
                            {"learning_rate", rate},
                            {"texts", texts},
                            {"texts_per_second", static_cast<double>(texts) / seconds}});
}

// The loss is taken after calibration, as the kept model will be calibrated too. The raw loss would punish an
// overconfidence that calibration removes.
Validation Trainer::validate() const try {
  const auto scorer = task_of(model_.schema).make_scorer(model_.schema);
  scorer->score(ModelPredictor(model_), valid_);
  scorer->calibrate();
  return scorer->validation(gradients_.label_weights());
} catch (const NotANumber&) {
  fail_as_diverged(NAN, state_.step);
}

Validation Trainer::end_epoch() {
  Validation validation = broadcast_value(group_, group_.is_rank_zero() ? validate() : Validation());
  state_.metrics.back().update(validation.figures);
  ++state_.stale_epochs;
  if (validation.loss > state_.best_loss) return validation;
  state_.stale_epochs = 0;
  state_.best_epoch = epoch();
  state_.best_loss = validation.loss;
  for (const auto& [name, value] : optimizer_.parameters()) best_weights_[name].copy_(value.detach());
  return validation;
}

void Trainer::fail_as_diverged(double loss, int64_t step) const {
  throw std::runtime_error(fmt::format(
      "training diverged at step {} (loss {:.3g}); lower learning_rate from {}. What was saved before is kept", step,
      loss, peak_rate_));
}

Progress Trainer::progress(std::string_view phase) const {
  const double steps_per_second = static_cast<double>(state_.step - first_step_) / seconds_since(started_);
  return {.phase = phase,
          .step = state_.step,
          .steps = finished() ? state_.step : state_.schedule.end,
          .loss = recent_loss_,
          .texts_per_second = steps_per_second * static_cast<double>(texts()) / steps_per_epoch_,
          .seconds_left = finished() ? 0 : static_cast<double>(state_.schedule.end - state_.step) / steps_per_second};
}

Model Trainer::best_model() {
  model_.classifier->multiply_in(ops::NumberType::kFp32);  // as it will be stored, and predict
  if (state_.best_epoch > 0) {
    for (const auto& [name, value] : optimizer_.parameters()) value.detach().copy_(best_weights_[name]);
  }
  return model_;
}

NamedTensors Trainer::tensors() const {
  auto all = optimizer_.moments();
  for (const auto& [name, best] : best_weights_) all[name + ".best"] = best;
  return all;
}

void Trainer::resume(TrainState state) {
  const int64_t end = state_.schedule.end;
  state_ = std::move(state);
  first_step_ = state_.step;
  started_ = Clock::now();
  if (end == state_.schedule.end) return;
  state_.schedule = {state_.step, end};
  state_.stale_epochs = 0;
}

void Trainer::sync_with_rank_zero() {
  if (group_.size == 1) return;
  state_ = broadcast_value(group_, state_);
  first_step_ = state_.step;
  for (const auto& [name, value] : optimizer_.parameters()) broadcast(group_, value);
  if (state_.step > 0) {
    for (const auto& [name, moment] : optimizer_.moments()) broadcast(group_, moment);
  }
  started_ = Clock::now();
}

}  // namespace sentio
