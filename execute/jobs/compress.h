#pragma once

#include <optional>
#include <string>

#include "execute/training/hooks.h"
#include "getConfig/config.h"

namespace sentio {

struct Compression {
  struct Figures {
    int64_t bytes = 0;
    double texts_per_second = 0;
    std::optional<double> accuracy;
  };

  Figures before, after;
  int64_t rows = 0;  // 0 if there was nothing to compare them on
  std::string scored_on;
  double agreement = 0;  // the share of the rows that get the same label from both
};

// Writes a smaller model to config.out: in int8 unless the precision is fp32, and distilled if there is a student.
// Compares the two on valid_data, or else on the rows that the model's training held out, or else on `texts`.
Compression compress(const Path& name, const Config& config, const TrainHooks& hooks = {});

}  // namespace sentio
