// Matrix products with their bias and activation, applied while the sums are still in registers.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/multiply.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <vector>

#include "textClassifierModel/kernels/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

// A block of b, packed, stays in the L2 cache while all of a passes.
constexpr int64_t kBlockWords = 384;
constexpr int64_t kBlockFloats = int64_t{96} * 1024;

// Rows of a are packed this many at a time: whole tiles and whole cache lines, on any instruction set.
constexpr int64_t kStripRows = 48;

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

// Brings a tile of results into the cache while their sums over `words` are made, unless those end too soon to gain.
HWY_INLINE void prefetch_tile(Matrix tile, int64_t rows, int64_t columns, int64_t words) {
  constexpr int64_t kFewestWords = 64;
  constexpr int64_t kFloatsInLine = 16;
  if (words < kFewestWords) return;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < std::min(kPanel, columns); column += kFloatsInLine) {
      __builtin_prefetch(tile.from(row, column).data, 0, 2);
    }
  }
}

// A range of b's columns and of the depth.
struct Block {
  int64_t first_column;
  int64_t columns;
  int64_t first_k;
  int64_t depth;
};

Epilogue epilogue_at(const Product& p, const Block& block, int64_t row, int64_t column) {
  const bool is_first = block.first_k == 0;
  const bool is_last = block.first_k + block.depth == p.depth;
  const int64_t corner = row * p.out_stride + column;
  return {.out = p.out + corner,
          .stride = p.out_stride,
          .columns = p.columns - column,
          .bias = is_first && p.bias ? p.bias + column : nullptr,
          .accumulate = !is_first,
          .relu = is_last && p.relu,
          .gate = is_last && p.gate ? p.gate + corner : nullptr,
          .gate_scales = p.gate_scales};
}

// A transposed a, as in a weight's gradient, is packed in fp32 too: its rows are far apart.
template <NumberType kType>
Matrix pack_strip(Matrix a, int64_t rows, int64_t depth, float* to) {
  if (a.column_stride == 1) return pack_left<kType>(a, rows, depth, to);
  pack_rows<kType>(a.transposed(), depth, rows, to, kStripRows);  // NOLINT(*-suspicious-call-argument)
  return {to, 1, kStripRows};
}

template <NumberType kType>
void multiply_strip(const Product& p, const Block& block, Matrix strip, int64_t first_row, const float* panels) {
  const int64_t words = words_in(block.depth, kType);
  const int64_t end_row = std::min(p.rows, first_row + kStripRows);
  for (int64_t row = first_row; row < end_row; row += kTileRows) {
    const int64_t rows = std::min(kTileRows, end_row - row);
    for (int64_t j = 0; j < block.columns; j += kPanel) {
      const Epilogue epilogue = epilogue_at(p, block, row, block.first_column + j);
      prefetch_tile({epilogue.out, p.out_stride}, rows, epilogue.columns, words);
      if (epilogue.gate) prefetch_tile({epilogue.gate, p.out_stride}, rows, epilogue.columns, words);
      multiply_panel<kType>(strip.from(row - first_row, 0), rows, panels + j * words, block.columns - j, words,
                            epilogue);
    }
  }
}

// The part of the product from `depth` rows of b. Each strip of a is packed for the first block of columns, and kept if
// there are more.
template <NumberType kType>
void multiply_over_depth(const Product& p, int64_t first_k, int64_t depth) {
  thread_local Buffer panel_buffer;
  thread_local Buffer strip_buffer;
  thread_local std::vector<Matrix> strips;
  const int64_t words = words_in(depth, kType);
  const int64_t blocks = std::max<int64_t>(1, round_up(p.columns * words, kBlockFloats) / kBlockFloats);
  const int64_t block_columns = round_up(round_up(p.columns, blocks) / blocks, kPanel);
  strips.resize(round_up(p.rows, kStripRows) / kStripRows);
  const int64_t strip_size = left_size<kType>(kStripRows, depth);
  const int64_t strip_step = block_columns < p.columns ? strip_size : 0;
  float* const panels = panel_buffer.floats(words * block_columns);
  float* const packed_strips = strip_buffer.floats(strip_size + strip_step * std::ssize(strips));

  for (int64_t column = 0; column < p.columns; column += block_columns) {
    const Block block{column, std::min(block_columns, p.columns - column), first_k, depth};
    for (int64_t j = 0; j < block.columns; j += kPanel) {
      pack_right<kType>(p.b.from(first_k, column + j), depth, std::min(kPanel, block.columns - j), panels + j * words);
    }
    for (int64_t i = 0; i < std::ssize(strips); ++i) {
      const int64_t row = i * kStripRows;
      const int64_t rows = std::min(kStripRows, p.rows - row);
      if (column == 0)
        strips[i] = pack_strip<kType>(p.a.from(row, first_k), rows, depth, packed_strips + i * strip_step);
      multiply_strip<kType>(p, block, strips[i], row, panels);
    }
  }
}

template <NumberType kType>
void multiply_as(const Product& p) {
  const int64_t parts = std::max<int64_t>(1, round_up(words_in(p.depth, kType), kBlockWords) / kBlockWords);
  for (int64_t part = 0; part < parts; ++part) {
    const int64_t first_k = p.depth * part / parts;
    const int64_t end_k = p.depth * (part + 1) / parts;
    multiply_over_depth<kType>(p, first_k, end_k - first_k);
  }
}

void multiply(const Product& product) {
  if (product.type == NumberType::kBf16) {
    multiply_as<NumberType::kBf16>(product);
  } else {
    multiply_as<NumberType::kFp32>(product);
  }
}

// Intel's instruction does no more in a cycle than its fp32 one, and Arm's has not been measured.
bool has_fast_bf16() {
#if HWY_TARGET == HWY_AVX3_ZEN4
  return __builtin_cpu_is("amd") != 0;
#else
  return false;
#endif
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void multiply(const Product& product) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply)(product);
}

bool has_fast_bf16() {
  HWY_EXPORT_T(Table, has_fast_bf16);
  return HWY_DYNAMIC_DISPATCH_T(Table)();
}

}  // namespace sentio::kernels
#endif
