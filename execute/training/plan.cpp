#include "execute/training/plan.h"

#include <climits>

namespace sentio {

// More passes only overfit, so small data gets its steps from smaller batches.
Plan plan_training(const Config& config, int64_t texts, bool has_targets) {
  const int count = static_cast<int>(std::max<int64_t>(1, texts));
  int epochs = count < 20'000 ? 4 : 3;
  if (config.preset == "best") {
    // A head for targets starts from nothing, and has more to learn.
    epochs = has_targets ? std::clamp(2 + 4000 / count, 2, 4) : std::clamp(1 + 1500 / count, count < 20'000 ? 2 : 1, 6);
  } else if (has_targets && config.model != "transformer") {
    epochs = std::clamp(14'000 / count, 2, 8);
  }
  return {config.epochs.value_or(epochs), config.batch_size.value_or(std::clamp(count / 150, 8, has_targets ? 16 : 32)),
          config.max_steps.value_or(INT_MAX)};
}

Plan plan_training(const Config& config, const Examples& train) {
  const auto has_target = [](const Example& row) { return !row.target.empty(); };
  if (std::ranges::none_of(train, has_target)) return plan_training(config, std::ssize(train), false);
  return plan_training(config, std::ssize(starts_of_texts(inputs_of(train))) - 1, true);
}

double peak_learning_rate(const TrainingConfig& config, const ModelConfig& model) {
  if (config.learning_rate) return *config.learning_rate;
  if (model.model == "aen" && config.encoder.empty()) return 1e-3;
  // Adam moves every weight by about the rate, so a wider layer's output moves further.
  return (model.model == "aen" ? 2e-5 : 5e-5) * 768 / model.embedding_size;
}

int64_t weights_in_layers(const ModelConfig& config) {
  return int64_t{config.num_layers} * config.embedding_size * (4 * config.embedding_size + 2 * config.diff);
}

}  // namespace sentio
