#pragma once

#include "execute/reports/findings.h"
#include "execute/reports/report.h"
#include "execute/training/hooks.h"

namespace sentio {

struct Assessment {
  Report report;
  std::vector<Finding> mistakes;  // with no quotes yet
};

// Calibrates a newly trained model, and scores it on rows that did not pick its epoch.
Assessment assess(const Config& config, const Dataset& data, Model& model, const TrainHooks& hooks);

}  // namespace sentio
