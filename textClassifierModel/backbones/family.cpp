#include "textClassifierModel/backbones/family.h"

#include <nlohmann/json.hpp>

#include "getConfig/input_error.h"

namespace sentio {

int read_size(const nlohmann::json& config, const char* key, int most, int fallback) {
  const auto value = config.value(key, int64_t{fallback});
  if (value < 1 || value > most) throw InputError("its {} must be 1 to {}", key, most);
  return static_cast<int>(value);
}

kernels::Activation read_activation(const nlohmann::json& config, const char* key) {
  const auto name = config.value(key, "gelu");
  if (name == "gelu") return kernels::Activation::kGelu;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return kernels::Activation::kGeluTanh;
  if (name == "relu") return kernels::Activation::kRelu;
  throw InputError("the activation {} is not supported", name);
}

}  // namespace sentio
