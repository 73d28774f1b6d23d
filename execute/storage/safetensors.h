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

// Copies into each tensor of `into` the one of its name. Throws InputError, naming `source`, if one is missing or has
// another shape.
void copy_tensors(const NamedTensors& from, const NamedTensors& into, const Path& source);

}  // namespace sentio
