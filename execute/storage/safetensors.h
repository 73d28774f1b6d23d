#pragma once

#include <map>
#include <string>

#include <ATen/core/Tensor.h>

#include "getConfig/config.h"

namespace sentio {

using NamedTensors = std::map<std::string, at::Tensor>;

// The file carries a checksum of its tensors in its metadata.
void write_safetensors(const Path& path, const NamedTensors& tensors);

// The tensors are read-only views of the mapped file. Throws InputError for a file that is damaged.
NamedTensors read_safetensors(const Path& path);

}  // namespace sentio
