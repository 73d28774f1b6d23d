#pragma once

#include "execute/storage/safetensors.h"

namespace sentio {

// The tensors of a pytorch_model.bin, zipped or in the older layout. Nothing in the file is run. Throws InputError.
NamedTensors read_torch_file(const Path& path);

}  // namespace sentio
