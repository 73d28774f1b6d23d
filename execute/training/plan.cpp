#include "execute/training/plan.h"

#include <climits>

#include "execute/tasks/task.h"

namespace sentio {

Plan plan_training(const TrainingSetup& setup, Unit unit, int64_t texts) {
  const auto count = static_cast<int>(std::max<int64_t>(1, texts));
  const AutoSettings automatic = task_of(unit).auto_settings(setup.model.model, setup.is_pretrained(), count);
  return {.epochs = setup.training.epochs.value_or(automatic.epochs),
          .batch_size = setup.training.batch_size.value_or(automatic.batch_size),
          .max_steps = setup.choice.max_steps.value_or(INT_MAX)};
}

Plan plan_training(const TrainingSetup& setup, Unit unit, const Examples& train) {
  return plan_training(setup, unit, std::ssize(starts_of_texts(inputs_of(train))) - 1);
}

double peak_learning_rate(const TrainingSetup& setup, const ModelConfig& model) {
  if (setup.training.learning_rate) return *setup.training.learning_rate;
  const bool is_aen = model.model == ModelKind::kAen;
  if (is_aen && !setup.is_pretrained()) return 1e-3;
  // Adam moves every weight by about the rate, so a wider layer's output moves further.
  return (is_aen ? 2e-5 : 5e-5) * 768 / model.embedding_size;
}

}  // namespace sentio
