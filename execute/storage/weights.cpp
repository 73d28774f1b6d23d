#include "execute/storage/weights.h"

#include <fmt/ranges.h>

#include "getConfig/input_error.h"

namespace sentio {

NamedTensors weights_of(const Classifier& classifier) {
  NamedTensors weights;
  for (const auto& parameter : classifier.named_parameters()) weights[parameter.key()] = parameter.value().detach();
  for (const auto& buffer : classifier.named_buffers()) weights[buffer.key()] = buffer.value();
  return weights;
}

void copy_tensors(const NamedTensors& from, const NamedTensors& into, const Path& source) {
  for (const auto& [name, target] : into) {
    const auto found = from.find(name);
    if (found == from.end()) throw InputError("{} lacks the tensor {}", source.string(), name);
    if (found->second.sizes() != target.sizes()) {
      throw InputError("{}: {} has the shape {}, but the model needs {}", source.string(), name,
                       found->second.sizes().vec(), target.sizes().vec());
    }
    target.copy_(found->second);
  }
}

}  // namespace sentio
