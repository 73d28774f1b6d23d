#pragma once

#include "execute/storage/safetensors.h"

// An adapter holds what fine-tuning changed in a model, in little space. As in LoRA, the change of a large matrix NAME
// has low rank: it is NAME.leftᵀ · NAME.right, from a truncated SVD. Any other tensor that is new or has changed is
// kept whole.
namespace sentio {

NamedTensors make_adapter(const NamedTensors& base, const NamedTensors& tuned, int64_t rank);

// Turns the base's weights into nearly the tuned ones. Throws InputError, naming `source`, if they are another model's.
void apply_adapter(NamedTensors adapter, NamedTensors& weights, const Path& source);

}  // namespace sentio
