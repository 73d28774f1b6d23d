#pragma once

#include "execute/prediction/model.h"
#include "execute/storage/load_options.h"
#include "execute/storage/safetensors.h"

// Between a classifier and the tensors of its file.
namespace sentio {

// A smaller or narrower matrix would gain nothing from int8 or from packing, and a head's last layer would lose.
bool is_large(const at::Tensor& weight);

// Adds NAME, quantised, and NAME.scale with the scale of each row.
void add_in_int8(NamedTensors& stored, const std::string& name, const at::Tensor& matrix);

// Removes a tensor, and any scale of it. One in fp32 is not copied. Throws as require_tensor does.
at::Tensor take_in_fp32(NamedTensors& stored, const std::string& name, at::IntArrayRef shape, const Path& source);

// For a model in int8, each large matrix is quantised.
NamedTensors tensors_to_store(const Model& model);

// Gives the classifier its weights, as `options` say. Throws InputError, naming `source`, if one is missing or has
// another shape. It lets go of each tensor as soon as it can, so pass the only copy.
void load_weights(Classifier& classifier, NamedTensors stored, const Path& source, const LoadOptions& options);

// The same for training, but only the tensors that `is_wanted` by their stored names.
void load_some_weights(Classifier& classifier, NamedTensors stored, const Path& source,
                       const std::function<bool(const std::string&)>& is_wanted);

}  // namespace sentio
