#pragma once

#include <torch/csrc/autograd/autograd.h>

#include "support/catch_after_torch.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio::test {

using Tensors = std::vector<Tensor>;

inline constexpr double kFp32Tolerance = 5e-5;

inline void check_close(const Tensor& actual, const Tensor& expected, double tolerance = kFp32Tolerance) {
  REQUIRE(actual.sizes() == expected.sizes());
  if (expected.numel() == 0) return;
  const auto largest = [](const Tensor& values) { return values.abs().max().item<double>(); };
  CHECK(largest(actual.to_dense() - expected.to_dense()) <= tolerance * (1 + largest(expected.to_dense())));
}

// Compares two results, and their gradients for one random direction.
inline void check_same_function(const Tensor& actual, const Tensors& actual_inputs, const Tensor& expected,
                                const Tensors& expected_inputs, double tolerance = kFp32Tolerance) {
  check_close(actual, expected, tolerance);
  const auto direction = torch::randn_like(actual);
  const auto actual_grads = torch::autograd::grad({actual}, actual_inputs, {direction});
  const auto expected_grads = torch::autograd::grad({expected}, expected_inputs, {direction});
  for (size_t input = 0; input < actual_inputs.size(); ++input) {
    CAPTURE(input);
    check_close(actual_grads[input], expected_grads[input], tolerance);
  }
}

inline Tensor offsets_of(const std::vector<int64_t>& lengths) {
  std::vector<int64_t> offsets{0};
  for (const int64_t length : lengths) offsets.push_back(offsets.back() + length);
  return as_tensor(offsets);
}

}  // namespace sentio::test
