#pragma once

#include "execute/prediction/model.h"
#include "execute/training/hooks.h"
#include "execute/training/run_identity.h"
#include "execute/training/train_state.h"
#include "execute/training/training_data.h"

namespace sentio {

struct Run {
  const TrainingSetup& setup;
  Plan plan;
  RunIdentity identity;
  TrainingData data;
  std::function<Model()> first_model;  // unless there is a checkpoint to resume from
  Path model_dir;                      // for metrics.jsonl
  Path checkpoints;
  std::optional<int> steps_per_checkpoint = {};
};

// Trains with checkpoints, and from one if it fits. Returns the best model, and the state that the run ended in. Only
// on rank 0 is the model the best. Throws Interrupted.
std::pair<Model, TrainState> fit(const Run& run, const TrainHooks& hooks);

}  // namespace sentio
