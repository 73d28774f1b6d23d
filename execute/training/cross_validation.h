#pragma once

#include "execute/prediction/prediction.h"
#include "execute/training/create_model.h"
#include "execute/training/hooks.h"

namespace sentio {

// A prediction for each row of the train split, from a model that was trained on the other folds. Equal texts share a
// fold. The valid split picks each model's epoch. A row's prediction is empty if no other fold has a row.
std::vector<Prediction> predict_out_of_fold(const TrainingSetup& setup, const TokenizedData& data, int folds,
                                            const TrainHooks& hooks);

}  // namespace sentio
