#pragma once

#include <torch/nn/module.h>

#include "textClassifierModel/ops/ops.h"

namespace sentio {

using at::Tensor;

// A weight and a bias under the names that PyTorch gives them.
class AffineLayer : public torch::nn::Module, public ops::Affine {
 public:
  AffineLayer(const Tensor& first_weight, const Tensor& first_bias)
      : ops::Affine{register_parameter("weight", first_weight), register_parameter("bias", first_bias)} {}

  // Gives a linear layer its random first weights. A norm has its own already.
  void initialise();
};

// With no weights set yet, since most are about to be loaded.
std::shared_ptr<AffineLayer> make_linear(int64_t in, int64_t out);

std::shared_ptr<AffineLayer> make_norm(int64_t width);

// Positions 0 to length - 1, as alternating sines and cosines: [length, width].
Tensor sinusoids(int64_t length, int64_t width);

template <typename Value>
Tensor as_tensor(const std::vector<Value>& values) {
  auto tensor = at::empty({std::ssize(values)}, c10::CppTypeToScalarType<Value>::value);
  std::ranges::copy(values, tensor.template data_ptr<Value>());
  return tensor;
}

}  // namespace sentio
