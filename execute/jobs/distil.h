#pragma once

#include "execute/prediction/predictor.h"
#include "execute/training/hooks.h"

namespace sentio {

// A small model that answers as the teacher does on config.texts and on variants of them. It never sees the
// texts of `kept_out`.
Model distil(const Predictor& teacher, const Config& config, const Examples& kept_out, const Path& checkpoints,
             const TrainHooks& hooks);

}  // namespace sentio
