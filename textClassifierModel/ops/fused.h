#pragma once

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "textClassifierModel/ops/reference.h"
#include "textClassifierModel/runtime/profile.h"
#include "textClassifierModel/runtime/threads.h"

// What the sources of the fused ops share.
namespace sentio::ops {

using Context = torch::autograd::AutogradContext;
using Tensors = torch::autograd::variable_list;

// Below this many floats, waking another thread costs more than it saves.
inline constexpr int64_t kFloatsPerThread = 16384;

inline bool has_kernels(const Tensor& x) {
  return x.is_cpu() && x.scalar_type() == at::kFloat;
}

// Rows may be any distance apart, but each must be contiguous.
inline Tensor with_dense_rows(const Tensor& x) {
  return x.stride(1) == 1 ? x : x.contiguous();
}

inline kernels::Matrix matrix(const Tensor& x) {
  return {x.const_data_ptr<float>(), x.stride(0)};
}

inline float* floats(const Tensor& x) {
  return x.data_ptr<float>();
}

// Rows a multiple of 1 KiB apart would all fall into the same few sets of the cache.
inline Tensor staggered(int64_t rows, int64_t columns, const Tensor& like) {
  return at::empty_strided({rows, columns}, {columns % 256 == 0 ? columns + 16 : columns, 1}, like.options());
}

inline void save_type(Context* context, NumberType type) {
  context->saved_data["type"] = static_cast<int64_t>(type);
}

inline NumberType saved_type(Context* context) {
  return static_cast<NumberType>(context->saved_data["type"].toInt());
}

Tensor packed_linear(const Tensor& x, const Affine& map, std::optional<Activation> activation = {});

}  // namespace sentio::ops
