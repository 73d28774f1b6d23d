#include "textClassifierModel/ops/reference.h"

#include <ATen/ATen.h>

#include "textClassifierModel/runtime/device.h"

namespace sentio::ops::reference {
namespace {

// The result is in bf16 where the device uses it.
Tensor product(const Tensor& x, const Affine& map) {
  const auto type = current_device().uses_bf16 && !map.stays_fp32 ? at::kBFloat16 : x.scalar_type();
  return at::linear(x.to(type), map.weight.to(type), map.bias.to(type));
}

// The index of the segment that each row is in.
Tensor segment_ids_of(const Tensor& offsets) {
  return at::repeat_interleave(offsets.diff());
}

Tensor segment_sum(const Tensor& x, const Tensor& offsets) {
  return x.new_zeros({offsets.size(0) - 1, x.size(1)}).index_add(0, to_device_of(x, segment_ids_of(offsets)), x);
}

}  // namespace

Tensor linear(const Tensor& x, const Affine& map) {
  return product(x, map).to(x.scalar_type());
}

Tensor feed_forward(const Tensor& x, const Affine& up, const Affine& down, Activation activation) {
  const auto inner = product(x, up);
  const char* approximation = activation == Activation::kGelu ? "none" : "tanh";
  const auto activated = activation == Activation::kRelu ? inner.relu() : at::gelu(inner, approximation);
  return product(activated, down).to(x.scalar_type());
}

// Every sequence takes each step. One that has ended repeats its last row, and those states are never read.
Tensor recur(const Tensor& inputs, const Affine& hidden, const Recurrence& recurrence) {
  const auto& offsets = recurrence.offsets;
  const int64_t sequences = offsets.size(0) - 1;
  const auto firsts = offsets.slice(0, 0, -1);
  const auto lasts = offsets.slice(0, 1) - 1;
  const auto steps = at::arange(offsets.diff().max().item<int64_t>()).unsqueeze(1).minimum(lasts - firsts);
  const auto rows = recurrence.backwards ? lasts - steps : firsts + steps;  // [steps, sequences]

  const auto zeros = inputs.new_zeros({sequences, hidden.weight.size(1)});
  CellState last{zeros, zeros};
  std::vector<Tensor> states;
  for (const Tensor& input : ops::take(inputs, rows.flatten()).split(sequences)) {
    last = step_cell(recurrence.cell, input, reference::linear(last.state, hidden), last);
    states.push_back(last.state);
  }
  const auto segment_ids = segment_ids_of(offsets);
  const auto own_steps = (at::arange(inputs.size(0)) - rows[0].index_select(0, segment_ids)).abs();
  return ops::take(at::cat(states), own_steps * sequences + segment_ids);
}

Tensor dropout(const Tensor& x, const Dropout& dropout) {
  if (!dropout.row_seeds.defined()) return x;
  if (!x.is_cpu()) return at::dropout(x, dropout.rate, /*train=*/true);  // one kernel, in place of a dozen
  using Mask = kernels::Dropout;
  const auto low_word = [](const Tensor& value) { return value.bitwise_and(0xFFFFFFFFL); };
  const auto mix = [&](const Tensor& hash, int shift, int64_t factor) {
    return low_word(hash.bitwise_xor(hash.bitwise_right_shift(shift)) * factor);
  };
  const auto seeds = dropout.row_seeds.to(at::kLong).bitwise_xor(int64_t{dropout.site}).unsqueeze(1);
  const auto counters = low_word(seeds + at::arange(x.size(1), seeds.options()) * int64_t{Mask::kStep});
  const auto hashes = mix(mix(counters, 16, Mask::kFirstFactor), 15, Mask::kSecondFactor);
  const int64_t threshold = Mask{.rate = static_cast<float>(dropout.rate)}.threshold();
  return x * hashes.ge(threshold) / (1 - dropout.rate);
}

Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon) {
  return at::layer_norm(residual + reference::dropout(x, dropout), {x.size(1)}, norm.weight, norm.bias, epsilon);
}

Tensor sum_bags(const Tensor& table, const Bags& bags) {
  const auto entries = at::embedding(table, to_device_of(table, bags.rows), -1, false, /*sparse=*/true);
  return segment_sum(entries * to_device_of(table, bags.weights).unsqueeze(1), bags.offsets);
}

Tensor mean_pool(const Tensor& x, const Tensor& offsets) {
  return segment_sum(x, offsets) / to_device_of(x, offsets.diff()).unsqueeze(1);
}

Tensor max_pool(const Tensor& x, const Tensor& offsets) {
  const auto segment_ids = to_device_of(x, segment_ids_of(offsets)).unsqueeze(1).expand_as(x);
  return x.new_full({offsets.size(0) - 1, x.size(1)}, -INFINITY).scatter_reduce(0, segment_ids, x, "amax");
}

}  // namespace sentio::ops::reference
