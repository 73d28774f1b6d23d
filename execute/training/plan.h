#pragma once

#include "data_util/dataset.h"

namespace sentio {

// The settings that `auto` leaves to the size of the data.
struct Plan {
  int64_t epochs = 0;
  int64_t batch_size = 0;
};

Plan plan_training(const Config& config, const Examples& train);

}  // namespace sentio
