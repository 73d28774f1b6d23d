#pragma once

#include "execute/reports/report.h"
#include "execute/training/hooks.h"

namespace sentio {

struct Assessment {
  Report report;
  std::function<void(const Path&)> write_mistakes;
};

// Calibrates a newly trained model, and scores it on rows that did not pick its epoch.
Assessment assess(const Config& config, const Dataset& data, Model& model, const TrainHooks& hooks);

}  // namespace sentio
