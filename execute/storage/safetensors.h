#pragma once

#include <map>
#include <string>

#include <ATen/core/Tensor.h>

#include "getConfig/config.h"

namespace sentio {

using NamedTensors = std::map<std::string, at::Tensor>;

// Of a contiguous tensor on the CPU.
inline std::string_view bytes_in(const at::Tensor& tensor) {
  return {static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()};
}

// The file carries a checksum of its tensors in its metadata.
void write_safetensors(const Path& path, const NamedTensors& tensors);

// The tensors are read-only views of the mapped file. Throws InputError for a file that is damaged.
NamedTensors read_safetensors(const Path& path);

// The same for a file that the program holds.
NamedTensors view_safetensors(std::string_view bytes);

// Throws InputError, naming `source`, if it is missing or has another shape.
const at::Tensor& require_tensor(const NamedTensors& from, const std::string& name, at::IntArrayRef shape,
                                 const Path& source);

}  // namespace sentio
