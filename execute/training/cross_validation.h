#pragma once

#include "data_util/dataset/dataset.h"
#include "execute/prediction/calibration.h"
#include "execute/training/hooks.h"

namespace sentio {

// The logits of each of `rows`, from a model that was trained on the other folds. Equal texts share a fold. `valid`
// picks each model's epoch, and may be empty. A row's logits are empty if no other fold has a row.
std::vector<Logits> predict_out_of_fold(const Config& config, const Dataset& data, const Examples& rows,
                                        const Examples& valid, int folds, const TrainHooks& hooks);

}  // namespace sentio
