#pragma once

#include "getConfig/choices.h"

namespace sentio {

struct LoadOptions {
  bool only_predicts = false;              // its weights are then packed or on the GPU, and cannot be trained or saved
  Precision precision = Precision::kAuto;  // of those packed weights; by default, as they are stored
  bool maps_file = false;                  // its tables stay in the file, which nobody may then write over
  bool checks_weights = false;             // that they are all numbers, which takes a pass over them
};

}  // namespace sentio
