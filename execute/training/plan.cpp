#include "execute/training/plan.h"

#include <climits>

namespace sentio {

// More passes only overfit, so small data gets its steps from smaller batches.
Plan plan_training(const Config& config, int64_t rows) {
  const int count = static_cast<int>(std::max<int64_t>(1, rows));
  const int from_scratch = count < 20'000 ? 4 : 3;
  const int fine_tuning = std::clamp(1 + 1500 / count, count < 20'000 ? 2 : 1, 6);
  return {config.epochs.value_or(config.preset == "best" ? fine_tuning : from_scratch),
          config.batch_size.value_or(std::clamp(count / 150, 8, 32)), config.max_steps.value_or(INT_MAX)};
}

// Adam moves every weight by about the rate, so a wider layer's output moves further.
double peak_learning_rate(const TrainingConfig& config, const ModelConfig& model) {
  return config.learning_rate.value_or(5e-5 * 768 / model.embedding_size);
}

int64_t weights_in_layers(const ModelConfig& config) {
  return int64_t{config.num_layers} * config.embedding_size * (4 * config.embedding_size + 2 * config.diff);
}

}  // namespace sentio
