#pragma once

#include "execute/tasks/scorer.h"
#include "execute/training/create_model.h"
#include "execute/training/hooks.h"

namespace sentio {

struct Assessment {
  Report report;
  std::unique_ptr<Scorer> scorer;  // which has the mistakes
};

// Calibrates a newly trained model, and scores it on rows that did not pick its epoch.
Assessment assess(const TrainingSetup& setup, const TokenizedData& data, Model& model, const TrainHooks& hooks);

}  // namespace sentio
