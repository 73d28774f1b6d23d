#include "execute/training/trainer.h"

#include <fmt/format.h>

#include "data_util/io/random.h"
#include "execute/training/validation.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {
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

Trainer::Trainer(const Config& config, const Plan& plan, Model model, const Examples& train, const Examples& valid,
                 ProcessGroup& group)
    : config_(config),
      group_(group),
      plan_(plan),
      model_(on_current_device(std::move(model))),
      valid_(valid),
      optimizer_(*model_.classifier, config),
      gradients_(config, model_, train, optimizer_, group),
      steps_per_epoch_(plan.steps_per_epoch(texts())),
      peak_rate_(peak_learning_rate(config, model_.config)) {
  for (const auto& [name, value] : optimizer_.parameters()) best_weights_[name] = untouched_zeros_like(value);
  state_.schedule.end = plan.steps(texts());
}

bool Trainer::finished() const {
  return state_.step == state_.schedule.end || (config_.patience > 0 && state_.stale_epochs >= config_.patience);
}

void Trainer::step() {
  const auto start = Clock::now();
  const auto batch = next_texts();
  const auto sums = gradients_.of(batch, state_.step);
  const double rate = peak_rate_ * state_.schedule.factor(state_.step, config_.warmup_fraction);
  const auto norm = optimizer_.update(sums, rate, ++state_.step);
  unread_losses_.push_back(loss_of(sums) + norm * 0);
  unread_texts_.push_back(std::ssize(batch));

  const int64_t into_epoch = state_.step % steps_per_epoch_;
  const bool ends_epoch = into_epoch == 0 || state_.step == state_.schedule.end;
  const bool ends_stretch = ends_epoch || into_epoch * kLinesPerEpoch % steps_per_epoch_ < kLinesPerEpoch;
  if (current_device().place.is_cpu() || ends_stretch || unread_losses_.size() == kMostStepsAhead) catch_up();
  state_.stretch.seconds += seconds_since(start);
  if (ends_stretch) record_stretch(rate);
  if (ends_epoch && !valid_.empty()) end_epoch();
}

void Trainer::catch_up() {
  if (unread_losses_.empty()) return;
  const auto losses = at::stack(std::exchange(unread_losses_, {})).cpu();
  int64_t step = state_.step - losses.size(0);
  const auto* next = losses.const_data_ptr<float>();
  for (const int64_t texts : std::exchange(unread_texts_, {})) {
    const double loss = *next++;
    if (!(loss < kDivergedLoss * std::ranges::max(gradients_.label_weights()))) fail_as_diverged(loss, step + 1);
    recent_loss_ = step++ == first_step_ ? loss : std::lerp(recent_loss_, loss, 0.05);
    state_.stretch.loss_sum += loss * static_cast<double>(texts);
    state_.stretch.texts += texts;
  }
}

std::span<const int64_t> Trainer::next_texts() {
  const int64_t first = state_.step % steps_per_epoch_ * plan_.batch_size;
  if (first == 0 || order_.empty()) {
    order_ = permutation(texts(), mix(config_.seed, kOrderStream, state_.step / steps_per_epoch_));
  }
  return std::span(order_).subspan(first, std::min(plan_.batch_size, std::ssize(order_) - first));
}

void Trainer::record_stretch(double rate) {
  const auto [loss_sum, seconds, texts] = std::exchange(state_.stretch, {});
  state_.metrics.push_back({{"step", state_.step},
                            {"epoch", static_cast<double>(state_.step) / static_cast<double>(steps_per_epoch_)},
                            {"train_loss", loss_sum / static_cast<double>(texts)},
                            {"learning_rate", rate},
                            {"texts", texts},
                            {"texts_per_second", static_cast<double>(texts) / seconds}});
}

void Trainer::end_epoch() {
  Validation own;
  if (group_.is_rank_zero()) own = validate(model_, valid_, gradients_.label_weights());
  if (!std::isfinite(own.loss)) fail_as_diverged(own.loss, state_.step);
  const auto [loss, figures] = nlohmann::json::parse(group_.from_leader(nlohmann::json(own).dump())).get<Validation>();
  state_.metrics.back().update(figures);
  ++state_.stale_epochs;
  if (loss > state_.best_loss) return;
  state_.stale_epochs = 0;
  state_.best_epoch = epoch();
  state_.best_loss = loss;
  for (const auto& [name, value] : optimizer_.parameters()) best_weights_[name].copy_(value.detach());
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

void Trainer::follow_leader() {
  if (group_.size == 1) return;
  state_ = nlohmann::json::parse(group_.from_leader(nlohmann::json(state_).dump()));
  first_step_ = state_.step;
  for (const auto& [name, value] : optimizer_.parameters()) broadcast(group_, value);
  for (const auto& [name, moment] : state_.step > 0 ? optimizer_.moments() : NamedTensors()) broadcast(group_, moment);
  started_ = Clock::now();
}

}  // namespace sentio
