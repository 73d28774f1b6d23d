#pragma once

#include <algorithm>
#include <cstdint>

#include "data_util/dataset/dataset.h"
#include "execute/training/setup.h"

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
Plan plan_training(const TrainingSetup& setup, Unit unit, int64_t texts);
Plan plan_training(const TrainingSetup& setup, Unit unit, const Examples& train);

// `model` has the sizes of any pretrained encoder.
double peak_learning_rate(const TrainingSetup& setup, const ModelConfig& model);

}  // namespace sentio
