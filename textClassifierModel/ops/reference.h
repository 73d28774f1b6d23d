#pragma once

#include "textClassifierModel/ops/ops.h"

// The ops in plain ATen: what the kernels are tested against, and what a GPU runs. None synchronises with the GPU.
namespace sentio::ops::reference {

Tensor linear(const Tensor& x, const Affine& map);
Tensor feed_forward(const Tensor& x, const Affine& up, const Affine& down, Activation activation);
Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout);
Tensor additive_attention(const Tensor& queries, const Tensor& keys, const Tensor& gains, const Tensor& values,
                          const AttentionLayout& layout);
Tensor recur(const Tensor& inputs, const Affine& hidden, const Recurrence& recurrence);
Tensor dropout(const Tensor& x, const Dropout& dropout);
Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon);
Tensor sum_bags(const Tensor& table, const Bags& bags);
Tensor mean_pool(const Tensor& x, const Tensor& offsets);
Tensor max_pool(const Tensor& x, const Tensor& offsets);

// Dot-product attention in one kernel and in bf16, on a GPU that can.
Tensor flash_attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout);

// Of one text: [H, queries, keys]. `gains` is undefined for dot products.
Tensor attention_weights(const Tensor& queries, const Tensor& keys, const Tensor& gains, const AttentionLayout& layout,
                         int64_t text);

}  // namespace sentio::ops::reference
