#include "textClassifierModel/ops/reference.h"

#include <ATen/ATen.h>

namespace sentio::ops::reference {
namespace {

Tensor drop(const Tensor& x, const Dropout& dropout) {
  if (!dropout.row_keys.defined()) return x;
  using Mask = kernels::Dropout;
  const auto low_word = [](const Tensor& value) { return value.bitwise_and(0xFFFFFFFFL); };
  const auto mix = [&](const Tensor& hash, int shift, int64_t factor) {
    return low_word(hash.bitwise_xor(hash.bitwise_right_shift(shift)) * factor);
  };
  const auto keys = dropout.row_keys.to(at::kLong).bitwise_xor(int64_t{dropout.site}).unsqueeze(1);
  const auto counters = low_word(keys + at::arange(x.size(1), keys.options()) * int64_t{Mask::kStep});
  const auto hashes = mix(mix(counters, 16, Mask::kFirstFactor), 15, Mask::kSecondFactor);
  const int64_t threshold = Mask{.rate = static_cast<float>(dropout.rate)}.threshold();
  return x * hashes.ge(threshold) / (1 - dropout.rate);
}

Tensor run_of(const Tensor& rows, const Tensor& offsets, int64_t index) {
  return rows.slice(0, offsets[index].item<int64_t>(), offsets[index + 1].item<int64_t>());
}

}  // namespace

Tensor linear(const Tensor& x, const Affine& map) {
  return at::linear(x, map.weight, map.bias);
}

Tensor feed_forward(const Tensor& x, const Affine& up, const Affine& down, Activation activation) {
  const auto inner = reference::linear(x, up);
  if (activation == Activation::kRelu) return reference::linear(inner.relu(), down);
  return reference::linear(at::gelu(inner, activation == Activation::kGelu ? "none" : "tanh"), down);
}

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  std::vector<Tensor> outputs;
  for (int64_t text = 0; text + 1 < layout.query_offsets.size(0); ++text) {
    const auto by_head = [&](const Tensor& rows, const Tensor& offsets) {
      return run_of(rows, offsets, text).unflatten(1, {layout.heads, rows.size(1) / layout.heads}).transpose(0, 1);
    };
    const auto q = by_head(queries, layout.query_offsets);
    const auto k = by_head(keys, layout.key_offsets);
    auto scores = q.matmul(k.transpose(1, 2)) / std::sqrt(q.size(2));
    if (layout.causal) {
      const auto later = at::ones_like(scores, at::kBool).triu(k.size(1) - q.size(1) + 1);
      scores = scores.masked_fill(later, -INFINITY);
    }
    outputs.push_back(scores.softmax(2).matmul(by_head(values, layout.key_offsets)).transpose(0, 1).flatten(1));
  }
  return at::cat(outputs);
}

Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon) {
  return at::layer_norm(residual + drop(x, dropout), {x.size(1)}, norm.weight, norm.bias, epsilon);
}

Tensor sum_bags(const Tensor& table, const Bags& bags) {
  const auto entries = at::embedding(table, bags.rows, -1, false, /*sparse=*/true) * bags.weights.unsqueeze(1);
  const auto owners = at::repeat_interleave(bags.offsets.diff());
  return at::zeros({bags.offsets.size(0) - 1, table.size(1)}, table.options()).index_add(0, owners, entries);
}

Tensor mean_pool(const Tensor& x, const Tensor& offsets) {
  const auto lengths = offsets.diff();
  const auto sums =
      at::zeros({lengths.size(0), x.size(1)}, x.options()).index_add(0, at::repeat_interleave(lengths), x);
  return sums / lengths.unsqueeze(1);
}

Tensor max_pool(const Tensor& x, const Tensor& offsets) {
  std::vector<Tensor> greatest;
  for (int64_t text = 0; text + 1 < offsets.size(0); ++text) greatest.push_back(run_of(x, offsets, text).amax(0));
  return at::stack(greatest);
}

}  // namespace sentio::ops::reference
