#pragma once

#include "execute/prediction/model.h"
#include "execute/storage/load_options.h"
#include "execute/storage/safetensors.h"

// Between a classifier and the tensors of its file.
namespace sentio {

// In int8, each large matrix NAME is quantised, and NAME.scale has the scale of each row.
NamedTensors tensors_to_store(const Model& model);

// Gives the classifier its weights, as `options` say. Throws InputError, naming `source`, if one is missing or has
// another shape. It lets go of each tensor as soon as it can, so pass the only copy.
void load_weights(Classifier& classifier, NamedTensors stored, const Path& source, const LoadOptions& options);

// The same for training, but only the tensors that `is_wanted` by their stored names.
void load_some_weights(Classifier& classifier, NamedTensors stored, const Path& source,
                       const std::function<bool(const std::string&)>& is_wanted);

}  // namespace sentio
