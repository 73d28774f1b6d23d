#pragma once

#include "execute/reports/findings.h"
#include "execute/training/hooks.h"
#include "getConfig/config.h"

namespace sentio {

inline constexpr std::string_view kWrongLabel = "probably wrong label", kConflict = "same text, other label",
                                  kDuplicate = "duplicate";

struct Audit {
  Labels labels;
  int64_t rows = 0;
  std::vector<Finding> findings;  // wrong labels, worst first; then conflicts; then duplicates
};

// Checks the labels of config.train_data against out-of-fold predictions and against each other. Writes the findings
// to config.out, if that is set.
Audit audit(const Config& config, const TrainHooks& hooks = {});

}  // namespace sentio
