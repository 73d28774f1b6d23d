#include "execute/training/trainer.h"

#include <ranges>

#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "data_util/random.h"
#include "execute/training/validation.h"
#include "textClassifierModel/device.h"
#include "textClassifierModel/threads.h"

namespace sentio {
namespace {

using Clock = std::chrono::steady_clock;

// A batch runs in parts of about this many tokens, which bounds memory and keeps the activations in cache.
constexpr int64_t kPartTokens = 1024;

// Up to this many weights in the layers, a thread can afford a gradient of its own.
constexpr int64_t kMostWeightsPerThread = 2'000'000;

// No model that still learns anything is this wrong, on average, about a batch.
constexpr double kDivergedLoss = 200;

constexpr int64_t kLinesPerEpoch = 10;
constexpr size_t kMostStepsAhead = 64;

enum Stream : uint8_t { kOrderStream, kNoiseStream };

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Their mean over the rows is 1.
std::vector<float> label_weights(const TrainingConfig& config, const Examples& train, int labels) {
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

Model on_current_device(Model model) {
  model.classifier->to(current_device().place);
  return model;
}

}  // namespace

Trainer::Trainer(const Config& config, const Plan& plan, Model model, const Examples& train, const Examples& valid,
                 Team& team)
    : config_(config),
      team_(team),
      plan_(plan),
      model_(on_current_device(std::move(model))),
      train_(train),
      valid_(valid),
      starts_of_texts_(starts_of_texts(inputs_of(train))),
      steps_per_epoch_(plan.steps_per_epoch(texts())),
      peak_rate_(peak_learning_rate(config, model_.config)),
      label_weights_(label_weights(config, train, model_.labels.size())),
      threads_take_texts_(current_device().place.is_cpu() && weights_in_layers(model_.config) <= kMostWeightsPerThread),
      optimizer_(*model_.classifier, config) {
  for (const auto& [name, value] : optimizer_.parameters()) {
    parameters_.push_back(value);
    best_weights_[name] = untouched_zeros_like(value);
  }
  state_.schedule.end = plan.steps(texts());
}

bool Trainer::finished() const {
  return state_.step == state_.schedule.end || (config_.patience > 0 && state_.stale_epochs >= config_.patience);
}

void Trainer::step() {
  const auto start = Clock::now();
  const auto batch = next_texts();
  const bool on_gpu = !current_device().place.is_cpu();
  if (on_gpu) at::manual_seed(mix(config_.seed, kNoiseStream, state_.step, team_.rank));  // for its dropout
  const auto sums = gradients_over_team(batch);
  const double rate = peak_rate_ * state_.schedule.factor(state_.step, config_.warmup_fraction);
  const auto norm = optimizer_.update(sums, rate, ++state_.step);
  unread_losses_.push_back(loss_of(sums) + norm * 0);
  unread_texts_.push_back(std::ssize(batch));

  const int64_t into_epoch = state_.step % steps_per_epoch_;
  const bool ends_epoch = into_epoch == 0 || state_.step == state_.schedule.end;
  const bool ends_stretch = ends_epoch || into_epoch * kLinesPerEpoch % steps_per_epoch_ < kLinesPerEpoch;
  if (!on_gpu || ends_stretch || unread_losses_.size() == kMostStepsAhead) catch_up();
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
    if (!(loss < kDivergedLoss * std::ranges::max(label_weights_))) fail_as_diverged(loss, step + 1);
    recent_loss_ = step++ == first_step_ ? loss : std::lerp(recent_loss_, loss, 0.05);
    state_.stretch.loss_sum += loss * static_cast<double>(texts);
    state_.stretch.texts += texts;
  }
}

std::span<const Example> Trainer::rows_of(int64_t text) const {
  return {train_.begin() + starts_of_texts_[text], train_.begin() + starts_of_texts_[text + 1]};
}

std::span<const int64_t> Trainer::next_texts() {
  const int64_t first = state_.step % steps_per_epoch_ * plan_.batch_size;
  if (first == 0 || order_.empty()) {
    order_ = permutation(texts(), mix(config_.seed, kOrderStream, state_.step / steps_per_epoch_));
  }
  return std::span(order_).subspan(first, std::min(plan_.batch_size, std::ssize(order_) - first));
}

std::vector<std::vector<int64_t>> Trainer::deal(std::span<const int64_t> texts, int64_t budget, int64_t shares) const {
  std::vector<int64_t> lengths;
  for (const int64_t text : texts) lengths.push_back(tokens_of(text));
  auto groups = deal_by_tokens(lengths, budget, shares);
  for (int64_t& index : std::views::join(groups)) index = texts[index];
  return groups;
}

// The members take equal shares of the tokens.
std::vector<GradientSum> Trainer::gradients_over_team(std::span<const int64_t> texts) {
  int64_t choices = 0;  // that the loss is the mean over
  for (const int64_t text : texts)
    choices += model_.config.finds_targets() ? tokens_of(text) : std::ssize(rows_of(text));
  const double weight = 1 / static_cast<double>(choices);
  if (team_.size == 1) return gradients_of(texts, weight);
  const auto shares = deal(texts, INT_MAX, team_.size);
  // One that gets no text runs another's for nothing, and so has gradients of the right shapes to send.
  const bool has_share = team_.rank < std::ssize(shares);
  return {exchange_.sum(has_share ? gradients_of(shares[team_.rank], weight) : gradients_of(texts.first(1), 0))};
}

// With a small model each thread takes whole texts through both passes; with a large one the threads share each op.
std::vector<GradientSum> Trainer::gradients_of(std::span<const int64_t> texts, double weight) const {
  const int64_t threads = threads_take_texts_ ? free_threads() : 1;
  const auto parts = deal(texts, current_device().place.is_cpu() ? kPartTokens : kTokensAtOnceOnGpu, threads);
  std::vector<GradientSum> sums(std::min(threads, std::ssize(parts)));
  parallel_each(std::ssize(sums), [&](int64_t thread) {
    for (size_t part = thread; part < parts.size(); part += sums.size())
      add_gradients(parts[part], weight, sums[thread]);
  });
  return sums;
}

void Trainer::add_gradients(const std::vector<int64_t>& texts, double weight, GradientSum& sum) const {
  const Windowing windowing = model_.windowing();
  PackedBatch batch;
  std::vector<float> goals;
  for (const int64_t text : texts) {
    const auto rows = rows_of(text);
    batch.add(inputs_of(rows), windowing);
    batch.train_on(rows.front().label, mix(config_.seed, kNoiseStream, state_.step, text));
    for (const Example& row : rows) add_goal(row, weight, goals);
  }
  const auto losses = model_.classifier->losses(
      batch, {as_tensor(goals).view({std::ssize(goals) / model_.labels.size(), model_.labels.size()}), weight});
  sum.add(losses.front().detach(), torch::autograd::grad(losses, parameters_));
}

// The score that each label should get: smoothed, and times the row's weight.
void Trainer::add_goal(const Example& row, double weight, std::vector<float>& goals) const {
  if (row.label == kNoLabel) return;
  const int32_t labels = model_.labels.size();
  for (int32_t label = 0; label < labels; ++label) {
    const double hard = label == row.label ? 1 : 0;
    const double goal =
        std::lerp(row.soft_label.empty() ? hard : row.soft_label[label], 1.0 / labels, config_.label_smoothing);
    goals.push_back(static_cast<float>(goal * weight * label_weights_[row.label]));
  }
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
  if (team_.leads()) own = validate(model_, valid_, label_weights_);
  if (!std::isfinite(own.loss)) fail_as_diverged(own.loss, state_.step);
  const auto [loss, figures] = nlohmann::json::parse(team_.from_leader(nlohmann::json(own).dump())).get<Validation>();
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
  if (team_.size == 1) return;
  state_ = nlohmann::json::parse(team_.from_leader(nlohmann::json(state_).dump()));
  first_step_ = state_.step;
  for (const Tensor& value : parameters_) copy_from_leader(team_, value);
  for (const auto& [name, moment] : state_.step > 0 ? optimizer_.moments() : NamedTensors())
    copy_from_leader(team_, moment);
  started_ = Clock::now();
}

}  // namespace sentio
