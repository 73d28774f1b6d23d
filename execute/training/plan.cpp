#include "execute/training/plan.h"

#include <algorithm>

namespace sentio {

// More passes only overfit, so small data gets its steps from smaller batches.
Plan plan_training(const Config& config, const Examples& train) {
  const int rows = static_cast<int>(train.size());
  return {config.epochs.value_or(rows < 20'000 ? 4 : 3), config.batch_size.value_or(std::clamp(rows / 150, 8, 32))};
}

}  // namespace sentio
