#include "textClassifierModel/ops/reference.h"

#include <ATen/ATen.h>

namespace sentio::ops::reference {
namespace {

Tensor run_of(const Tensor& rows, const Tensor& offsets, int64_t index) {
  return rows.slice(0, offsets[index].item<int64_t>(), offsets[index + 1].item<int64_t>());
}

// [H, rows, width]
Tensor heads_of(const Tensor& rows, const Tensor& offsets, int64_t text, int64_t heads) {
  return run_of(rows, offsets, text).unflatten(1, {heads, rows.size(1) / heads}).transpose(0, 1);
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

Tensor attention_weights(const Tensor& queries, const Tensor& keys, const Tensor& gains, const AttentionLayout& layout,
                         int64_t text) {
  const auto q = heads_of(queries, layout.query_offsets, text, layout.heads);
  const auto k = heads_of(keys, layout.key_offsets, text, layout.heads);
  auto scores = gains.defined() ? (q.unsqueeze(2) + k.unsqueeze(1)).tanh().matmul(gains)
                                : q.matmul(k.transpose(1, 2)) / std::sqrt(q.size(2));
  if (layout.causal) {
    const auto later = at::ones_like(scores, at::kBool).triu(k.size(1) - q.size(1) + 1);
    scores = scores.masked_fill(later, -INFINITY);
  }
  return scores.softmax(2);
}

Tensor additive_attention(const Tensor& queries, const Tensor& keys, const Tensor& gains, const Tensor& values,
                          const AttentionLayout& layout) {
  std::vector<Tensor> outputs;
  for (int64_t text = 0; text + 1 < layout.query_offsets.size(0); ++text) {
    const auto weights = attention_weights(queries, keys, gains, layout, text);
    outputs.push_back(
        weights.matmul(heads_of(values, layout.key_offsets, text, layout.heads)).transpose(0, 1).flatten(1));
  }
  return at::cat(outputs);
}

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  return reference::additive_attention(queries, keys, {}, values, layout);
}

Tensor recur(const Tensor& inputs, const Affine& hidden, const Recurrence& recurrence) {
  std::vector<Tensor> states(inputs.size(0));
  for (int64_t text = 0; text + 1 < recurrence.offsets.size(0); ++text) {
    const auto begin = recurrence.offsets[text].item<int64_t>();
    const auto end = recurrence.offsets[text + 1].item<int64_t>();
    const auto zeros = inputs.new_zeros({hidden.weight.size(1)});
    CellState last{zeros, zeros};
    for (int64_t step = 0; step < end - begin; ++step) {
      const int64_t token = recurrence.backwards ? end - 1 - step : begin + step;
      last = step_cell(recurrence.cell, inputs[token], reference::linear(last.state, hidden), last);
      states[token] = last.state;
    }
  }
  return at::stack(states);
}

Tensor dropout(const Tensor& x, const Dropout& dropout) {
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

Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon) {
  return at::layer_norm(residual + reference::dropout(x, dropout), {x.size(1)}, norm.weight, norm.bias, epsilon);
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
