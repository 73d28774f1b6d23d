#pragma once

#include "data_util/batch/augment.h"
#include "execute/prediction/model.h"
#include "execute/training/hooks.h"

namespace sentio {

struct DistillationOptions {
  std::optional<int> epochs;
  int seed = 0;
  Path model_dir;
  Path checkpoints;
};

// A small model that answers as the teacher does on these examples, and on variants of them.
Model distil(const Model& teacher, OwnedExamples examples, const DistillationOptions& options, const TrainHooks& hooks);

}  // namespace sentio
