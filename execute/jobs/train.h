#pragma once

#include "data_util/dataset/source.h"
#include "execute/reports/report.h"
#include "execute/training/hooks.h"
#include "getConfig/config.h"

namespace sentio {

// Only writes the job's vocabulary and npz.
void prepare_job(const Config& config);

// Runs a job to its end, from its checkpoints if it has any, and publishes the model in model_dir. One that should not
// replace the model there is set aside, and the report says why. Only rank 0 gets the report.
Report train(const Config& config, const TrainHooks& hooks = {});

// The same, on these sources in place of the job's files.
Report train(const Config& config, const Sources& sources, const TrainHooks& hooks);

}  // namespace sentio
