#pragma once

#include <torch/nn/module.h>

#include "data_util/batch/packed_batch.h"
#include "textClassifierModel/ops/ops.h"

namespace sentio {

using at::Tensor;

// A module that owns weights.
class Layer : public torch::nn::Module {
 public:
  // Gives its own matrices their random first weights.
  void initialise();

 protected:
  Tensor add_weight(const std::string& name, at::IntArrayRef sizes) {
    return register_parameter(name, torch::empty(sizes));
  }
};

// A weight and a bias under the names that PyTorch gives them.
class AffineLayer : public Layer, public ops::Affine {
 public:
  AffineLayer(const Tensor& first_weight, const Tensor& first_bias)
      : ops::Affine{register_parameter("weight", first_weight), register_parameter("bias", first_bias)} {}
};

// One that only ops::linear and ops::feed_forward read, and that may therefore be packed.
class LinearLayer : public AffineLayer {
 public:
  using AffineLayer::AffineLayer;
};

// With no weights set yet, since most are about to be loaded.
std::shared_ptr<AffineLayer> make_linear(int64_t in, int64_t out);

// The same, for one that gives logits. It stays in fp32, since bf16 would round them to two or three digits.
std::shared_ptr<AffineLayer> make_output_layer(int64_t in, int64_t out);

std::shared_ptr<AffineLayer> make_norm(int64_t width);

// Positions 0 to length - 1, as alternating sines and cosines: [length, width].
Tensor sinusoids(int64_t length, int64_t width);

template <typename Value>
Tensor as_tensor(const std::vector<Value>& values) {
  auto tensor = at::empty({std::ssize(values)}, c10::CppTypeToScalarType<Value>::value);
  std::ranges::copy(values, tensor.template data_ptr<Value>());
  return tensor;
}

// One for each token; undefined outside training.
inline Tensor dropout_seeds_of(const PackedBatch& batch) {
  return batch.is_for_training() ? as_tensor(batch.dropout_seeds) : Tensor();
}

// Tells the dropouts above the backbone from those in it, so that their masks differ.
inline uint32_t site_above_encoder(uint32_t number) {
  return static_cast<uint32_t>(mix(number));
}

}  // namespace sentio
