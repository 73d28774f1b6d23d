#pragma once

#include <ATen/core/Tensor.h>

#include "textClassifierModel/kernels/kernels.h"

// The few coarse operations that models are made of. Each has gradients. On float CPU tensors each runs a fused
// kernel, and elsewhere its version in reference.h. T counts tokens, B texts, and D is the width.
namespace sentio::ops {

using at::Tensor;
using kernels::Activation;
using kernels::Cell;
using kernels::NumberType;

// A linear layer's weights, prepacked for this processor. For inference only.
struct Packed {
  std::shared_ptr<float> memory;
  std::vector<kernels::Panel> panels = {};
};

// `parts` are equal, contiguous blocks of the weight's rows.
std::shared_ptr<const Packed> pack(const std::vector<Tensor>& parts, NumberType type);

struct Affine {
  Tensor weight;                              // [out, in], or [D] for a norm
  Tensor bias;                                // [out]
  std::shared_ptr<const Packed> packed = {};  // if set, in place of the weight
  NumberType type = NumberType::kFp32;        // of its products on the CPU; int8 only if it is packed so
  bool stays_fp32 = false;                    // where other products are in bf16

  // The first outputs, and the rest. A packed one splits only between its parts.
  std::array<Affine, 2> split(int64_t first_outputs) const;
};

// x [T, in] → [T, out]
Tensor linear(const Tensor& x, const Affine& map);

// down(activation(up(x)))
Tensor feed_forward(const Tensor& x, const Affine& up, const Affine& down, Activation activation);

// Queries [query_offsets[i], query_offsets[i + 1]) attend to the keys that key_offsets gives for i, and no others.
struct AttentionLayout {
  Tensor query_offsets;  // [B + 1]
  Tensor key_offsets;    // [B + 1]; where there are queries, there is a key
  int64_t heads = 1;
  bool causal = false;                  // counted from the end, so that new queries can attend to stored keys
  NumberType type = NumberType::kFp32;  // of the products on the CPU; not int8
};

// A head scores by q·k / √d: queries [Tq, H·d], keys [Tk, H·d], values [Tk, V] → [Tq, V]
Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout);

// The same, but it scores by gains · tanh(q + k), with gains [d].
Tensor additive_attention(const Tensor& queries, const Tensor& keys, const Tensor& gains, const Tensor& values,
                          const AttentionLayout& layout);

// While it lives, it keeps the weights of each attention that this thread runs over a batch's first text.
class AttentionRecord {
 public:
  AttentionRecord();
  AttentionRecord(const AttentionRecord&) = delete;
  AttentionRecord& operator=(const AttentionRecord&) = delete;
  ~AttentionRecord();

  std::vector<Tensor> weights;  // each [H, queries, keys]
};

struct Recurrence {
  Cell cell;
  Tensor offsets;  // [B + 1]: each run of rows starts from zeros
  bool backwards = false;
};

// The state at each token. inputs [T, gates·W] are what the token adds to the gates, and `hidden` gives what the
// state before it does. → [T, W]
Tensor recur(const Tensor& inputs, const Affine& hidden, const Recurrence& recurrence);

// One step of the same, for each row: what the input and the last state add to the gates, [B, gates·W] each.
struct CellState {
  Tensor state;        // [B, W]
  Tensor memory = {};  // of an LSTM
};
CellState step_cell(Cell cell, const Tensor& from_input, const Tensor& from_state, const CellState& last);

// The mask depends on these alone, and so not on how texts are shared among batches and threads.
struct Dropout {
  Tensor row_seeds;  // [T] of int32; undefined outside training
  uint32_t site = 0;
  double rate = 0;
};

Tensor dropout(const Tensor& x, const Dropout& dropout);

// layer_norm(residual + dropout(x))
Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon);

// The rows of x that `rows` names. Indices and offsets are always on the CPU, whatever the device of x.
Tensor take(const Tensor& x, const Tensor& rows);

// Copies a CPU tensor to the device of `like`, asynchronously.
Tensor to_device_of(const Tensor& like, const Tensor& from_cpu);

// Bag i holds the entries [offsets[i], offsets[i + 1]).
struct Bags {
  Tensor offsets;  // [N + 1]
  Tensor rows;     // [entries]
  Tensor weights;  // [entries]
};

// The weighted sum of each bag's rows of table [R, D] → [N, D]. The table's gradient is sparse.
Tensor sum_bags(const Tensor& table, const Bags& bags);

// The mean, or the greatest value in each column, of each run of rows: x [T, D], offsets [B + 1] → [B, D]
Tensor mean_pool(const Tensor& x, const Tensor& offsets);
Tensor max_pool(const Tensor& x, const Tensor& offsets);

}  // namespace sentio::ops
