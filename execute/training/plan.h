#pragma once

#include <algorithm>
#include <cstdint>

#include "data_util/dataset/dataset.h"
#include "getConfig/config.h"

namespace sentio {

// The settings that `auto` leaves to the size of the data.
struct Plan {
  int64_t epochs = 0;
  int64_t batch_size = 0;
  int64_t max_steps = 0;

  int64_t steps_per_epoch(int64_t rows) const { return (rows + batch_size - 1) / batch_size; }
  int64_t steps(int64_t rows) const { return std::min(max_steps, epochs * steps_per_epoch(rows)); }
};

// All the targets of a text go into one batch, and count as one there.
Plan plan_training(const Config& config, int64_t texts, bool has_targets);
Plan plan_training(const Config& config, const Examples& train);

double peak_learning_rate(const TrainingConfig& config, const ModelConfig& model);

// Without the embeddings and the head.
int64_t weights_in_layers(const ModelConfig& config);

}  // namespace sentio
