#pragma once

#include "data_util/dataset/source.h"
#include "execute/training/setup.h"

namespace sentio {

// For `preset = best`: the encoder that suits the data, unless the user named one. Logs the choice and the time that
// it should take. For another preset there is no encoder.
EncoderChoice choose_encoder(const Config& config, const std::vector<Source>& train);

// The same within any time_budget, which also limits the steps. That choice depends on a timing, so it is kept in the
// file `record`: the same command must mean the same run.
EncoderChoice choose_within_budget(const Config& config, const std::vector<Source>& train, const Path& record);

}  // namespace sentio
