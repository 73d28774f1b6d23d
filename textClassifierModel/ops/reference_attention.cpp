#include <bit>
#include <map>

#include <ATen/ATen.h>

#include "textClassifierModel/ops/reference.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio::ops::reference {
namespace {

// The rows of some texts, each padded to the longest by repeating its last row.
struct Padded {
  Padded(const Tensor& offsets, const Tensor& texts)
      : lengths(offsets.diff().index_select(0, texts).unsqueeze(1)),
        positions(at::arange(lengths.max().item<int64_t>())),
        rows(offsets.index_select(0, texts).unsqueeze(1) + positions.minimum(lengths - 1)) {}

  // [T, H·d] → [texts, H, longest, d]
  Tensor heads_of(const Tensor& x, int64_t heads) const {
    return ops::take(x, rows.flatten()).view({rows.size(0), rows.size(1), heads, x.size(1) / heads}).transpose(1, 2);
  }

  Tensor lengths;    // [texts, 1]
  Tensor positions;  // [longest]
  Tensor rows;       // [texts, longest]
};

// [texts, H, queries, keys]
Tensor weights_of(const Tensor& queries, const Tensor& keys, const Tensor& gains, const AttentionLayout& layout,
                  const Padded& query_rows, const Padded& key_rows) {
  const auto q = query_rows.heads_of(queries, layout.heads);
  const auto k = key_rows.heads_of(keys, layout.heads);
  const auto scores = gains.defined() ? (q.unsqueeze(3) + k.unsqueeze(2)).tanh().matmul(gains)
                                      : q.matmul(k.transpose(2, 3)) / std::sqrt(q.size(3));
  const auto visible_keys =
      layout.causal ? (key_rows.lengths - query_rows.lengths + query_rows.positions + 1).minimum(key_rows.lengths)
                    : key_rows.lengths;
  const auto masked = to_device_of(q, key_rows.positions) >= to_device_of(q, visible_keys).view({q.size(0), 1, -1, 1});
  return scores.masked_fill(masked, -INFINITY).softmax(3);
}

// The texts that have queries, in groups of similar length, so that padding at most doubles their keys.
std::vector<Tensor> groups_of(const AttentionLayout& layout) {
  const auto* queries = layout.query_offsets.const_data_ptr<int64_t>();
  const auto* keys = layout.key_offsets.const_data_ptr<int64_t>();
  std::map<uint64_t, std::vector<int64_t>> by_length;
  for (int64_t text = 0; text + 1 < layout.query_offsets.size(0); ++text) {
    if (queries[text + 1] > queries[text])
      by_length[std::bit_ceil<uint64_t>(keys[text + 1] - keys[text])].push_back(text);
  }
  std::vector<Tensor> groups;
  groups.reserve(by_length.size());
  for (const auto& [length, texts] : by_length) groups.push_back(at::tensor(texts));
  return groups;
}

bool suits_flash(const Tensor& queries, const Tensor& values, const AttentionLayout& layout) {
  constexpr int64_t kWidestHead = 128;  // that every GPU with bf16 can train
  return current_device().uses_bf16 && queries.size(1) == values.size(1) &&
         queries.size(1) <= kWidestHead * layout.heads && layout.query_offsets.diff().min().item<int64_t>() > 0;
}

}  // namespace

Tensor attention_weights(const Tensor& queries, const Tensor& keys, const Tensor& gains, const AttentionLayout& layout,
                         int64_t text) {
  const auto only = at::full({1}, text, at::kLong);
  return weights_of(queries, keys, gains, layout, {layout.query_offsets, only}, {layout.key_offsets, only})[0];
}

Tensor flash_attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  const int64_t width = queries.size(1) / layout.heads;
  const auto by_head = [&](const Tensor& x) {
    const auto heads = x.to(at::kBFloat16).unflatten(1, {layout.heads, width});
    return width % 8 == 0 ? heads : at::constant_pad_nd(heads, {0, 8 - width % 8});
  };
  const auto starts = [&](const Tensor& offsets) { return to_device_of(queries, offsets.to(at::kInt)); };
  const auto longest = [](const Tensor& offsets) { return offsets.diff().max().item<int64_t>(); };
  const auto results = at::_flash_attention_forward(
      by_head(queries), by_head(keys), by_head(values), starts(layout.query_offsets), starts(layout.key_offsets),
      longest(layout.query_offsets), longest(layout.key_offsets), /*dropout_p=*/0, layout.causal,
      /*return_debug_mask=*/false, 1 / std::sqrt(width));
  return std::get<0>(results).slice(2, 0, width).flatten(1).to(at::kFloat);
}

Tensor additive_attention(const Tensor& queries, const Tensor& keys, const Tensor& gains, const Tensor& values,
                          const AttentionLayout& layout) {
  if (!gains.defined() && suits_flash(queries, values, layout)) return flash_attention(queries, keys, values, layout);
  std::vector<Tensor> outputs;
  const auto sources = at::empty({queries.size(0)}, at::kLong);  // of each query's result, among the outputs' rows
  int64_t done = 0;
  for (const Tensor& texts : groups_of(layout)) {
    const Padded query_rows(layout.query_offsets, texts);
    const Padded key_rows(layout.key_offsets, texts);
    const auto sums =
        weights_of(queries, keys, gains, layout, query_rows, key_rows).matmul(key_rows.heads_of(values, layout.heads));
    outputs.push_back(sums.transpose(1, 2).reshape({-1, values.size(1)}));
    const auto real = (query_rows.positions < query_rows.lengths).flatten().nonzero().flatten();
    sources.index_copy_(0, query_rows.rows.flatten().index_select(0, real), real + done);
    done += query_rows.rows.numel();
  }
  return ops::take(at::cat(outputs), sources);
}

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  return reference::additive_attention(queries, keys, {}, values, layout);
}

}  // namespace sentio::ops::reference
