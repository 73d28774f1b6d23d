#pragma once

#include "execute/storage/safetensors.h"
#include "textClassifierModel/classifier.h"

namespace sentio {

// The parameters and buffers by name. They are the classifier's own tensors, not copies.
NamedTensors weights_of(const Classifier& classifier);

// Copies into each tensor of `into` the one of its name. Throws InputError, naming `source`, if one is missing or has
// another shape.
void copy_tensors(const NamedTensors& from, const NamedTensors& into, const Path& source);

}  // namespace sentio
