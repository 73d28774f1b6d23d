#pragma once

#include "execute/prediction/model.h"
#include "execute/training/hooks.h"
#include "execute/training/run_identity.h"
#include "execute/training/train_state.h"

namespace sentio {

struct Run {
  const Config& config;
  Plan plan;
  RunIdentity identity;
  Path checkpoints;
  const Examples& train;
  const Examples& valid;
  std::function<Model()> first_model;
};

// Trains with checkpoints, and from one if it fits. Returns the best model, and the state that the run
// ended in. In a team, only the leader's model is the best. Throws Interrupted.
std::pair<Model, TrainState> fit(const Run& run, const TrainHooks& hooks);

}  // namespace sentio
