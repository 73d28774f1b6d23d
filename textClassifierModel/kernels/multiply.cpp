// Matrix products with their bias and activation, applied while the sums are still in registers.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/multiply.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

// A block of b, packed, stays in the L2 cache; a strip of a stays in L1.
constexpr int64_t kBlockDepth = 256;
constexpr int64_t kBlockFloats = int64_t{64} * 1024;

// Applies the bias and activation to the sums of one strip and panel, and stores them.
struct Epilogue {
  float* out;
  int64_t stride;
  int64_t columns;
  const float* bias;
  bool accumulate;
  bool relu;
  const float* gate;
  bool gate_scales;

  HWY_INLINE void operator()(int64_t row, int64_t column, Vector sum) const {
    const Slice slice{column, columns - column};
    if (bias) sum = hn::Add(sum, slice.load(bias));
    if (accumulate) sum = hn::Add(sum, slice.load(out + row * stride));
    if (relu) sum = hn::ZeroIfNegative(sum);
    if (gate) {
      const Vector value = slice.load(gate + row * stride);
      sum = gate_scales ? hn::Mul(sum, value) : hn::IfThenElseZero(hn::Gt(value, hn::Zero(kFloats)), sum);
    }
    slice.store(sum, out + row * stride);
  }
};

// The width of a packed strip. It is at least kTileRows, and copies as whole vectors: masked stores are slow on AVX2.
constexpr int64_t kStripWidth = 8;

// Packs the first strip of a transposed `a` [rows, depth], as in a weight's gradient, into [depth, kStripWidth].
Matrix pack_strip(Matrix a, int64_t rows, int64_t depth, float* to) {
  if (rows < kStripWidth) {
    copy(a.transposed(), depth, rows, to, kStripWidth);  // NOLINT(*-suspicious-call-argument)
  } else {
    for (int64_t k = 0; k < depth; ++k)
      hwy::CopyBytes<kStripWidth * sizeof(float)>(a.from(0, k).data, to + k * kStripWidth);
  }
  return {to, 1, kStripWidth};
}

// The part of the product from `columns` columns and `depth` rows of b.
void multiply_block(const Product& p, int64_t first_column, int64_t columns, int64_t first_k, int64_t depth) {
  float* const panels = scratch(depth * (round_up(columns, kPanel) + kStripWidth));
  float* const packed_strip = panels + depth * round_up(columns, kPanel);
  for (int64_t j = 0; j < columns; j += kPanel) {
    copy_padded(p.b.from(first_k, first_column + j), depth, std::min(kPanel, columns - j), panels + j * depth, kPanel);
  }
  const bool is_first = first_k == 0;
  const bool is_last = first_k + depth == p.depth;
  for (int64_t row = 0; row < p.rows; row += kTileRows) {
    const int64_t rows = std::min(kTileRows, p.rows - row);
    Matrix strip = p.a.from(row, first_k);
    if (strip.column_stride != 1) strip = pack_strip(strip, p.rows - row, depth, packed_strip);
    for (int64_t j = 0; j < columns; j += kPanel) {
      const int64_t corner = row * p.out_stride + first_column + j;
      const Epilogue epilogue{.out = p.out + corner,
                              .stride = p.out_stride,
                              .columns = columns - j,
                              .bias = is_first && p.bias ? p.bias + first_column + j : nullptr,
                              .accumulate = !is_first,
                              .relu = is_last && p.relu,
                              .gate = is_last && p.gate ? p.gate + corner : nullptr,
                              .gate_scales = p.gate_scales};
      multiply_panel(strip, rows, {panels + j * depth, kPanel}, columns - j, depth, epilogue);
    }
  }
}

void multiply(const Product& p) {
  const int64_t depth_blocks = std::max<int64_t>(1, round_up(p.depth, kBlockDepth) / kBlockDepth);
  const int64_t block_columns = round_up(kBlockFloats / (p.depth / depth_blocks + 1), kPanel);
  for (int64_t column = 0; column < p.columns; column += block_columns) {
    for (int64_t block = 0; block < depth_blocks; ++block) {
      const int64_t first_k = p.depth * block / depth_blocks;
      const int64_t end_k = p.depth * (block + 1) / depth_blocks;
      multiply_block(p, column, std::min(block_columns, p.columns - column), first_k, end_k - first_k);
    }
  }
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void multiply(const Product& product) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply)(product);
}

}  // namespace sentio::kernels
#endif
