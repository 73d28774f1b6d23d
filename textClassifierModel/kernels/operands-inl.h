// Lays out a product's operands as words of fp32 or bf16. Highway includes this once for each instruction set, hence
// the unusual guard.
#if defined(SENTIO_OPERANDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SENTIO_OPERANDS_INL_H
#undef SENTIO_OPERANDS_INL_H
#else
#define SENTIO_OPERANDS_INL_H
#endif

#include "textClassifierModel/kernels/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {

// Each lane's two values as one word of bf16.
HWY_INLINE Vector pair(Vector first, Vector second) {
  const hn::RebindToUnsigned<Floats> bits;
  const auto half = hn::Set(bits, 0x8000);  // so that cutting off the low bits rounds to the nearest
  const auto low = hn::ShiftRight<16>(hn::Add(hn::BitCast(bits, first), half));
  const auto high = hn::Add(hn::BitCast(bits, second), half);
  return hn::BitCast(kFloats, hn::OrAnd(low, high, hn::Set(bits, 0xFFFF0000)));
}

// Rounds dense rows to bf16, so that neighbouring columns share a word. It fills whole vectors, with zeros at the end.
inline void pair_columns(Matrix from, int64_t rows, int64_t columns, float* to, int64_t to_stride) {
  for (int64_t row = 0; row < rows; ++row, to += to_stride) {
    const float* const values = from.from(row, 0).data;
    for (int64_t start = 0; start < columns; start += 2 * kLanes) {
      const int64_t left = columns - start;
      const Vector first = Slice{start, left}.load(values);
      const Vector second = left > kLanes ? Slice{start + kLanes, left - kLanes}.load(values) : hn::Zero(kFloats);
      hn::StoreU(hn::BitCast(kFloats, hn::OrderedDemote2To(kBf16s, first, second)), kFloats, to + start / 2);
    }
  }
}

// The same, so that neighbouring rows share a word. `to` may be `from`.
inline void pair_rows(Matrix from, int64_t rows, int64_t columns, float* to, int64_t to_stride) {
  for (int64_t row = 0; row < rows; row += 2, to += to_stride) {
    const float* const values = from.from(row, 0).data;
    for_each_slice(columns, [&](Slice slice) HWY_ATTR {
      const Vector second = row + 1 < rows ? slice.load(values + from.row_stride) : hn::Zero(kFloats);
      hn::StoreU(pair(slice.load(values), second), kFloats, to + slice.start);
    });
  }
}

// Packs dense rows [depth, columns] into [words, to_stride].
template <NumberType kType>
void pack_rows(Matrix from, int64_t depth, int64_t columns, float* to, int64_t to_stride) {
  if constexpr (kType == NumberType::kBf16) {
    pair_rows(from, depth, columns, to, to_stride);
  } else {
    copy_padded(from, depth, columns, to, to_stride);
  }
}

// The floats that pack_left may write.
template <NumberType kType>
int64_t left_size(int64_t rows, int64_t depth) {
  return round_up(rows, kLanes) * (round_up(words_in(depth, kType), kLanes) + kLanes);
}

// A left operand [rows, depth] as words [rows, words]. In fp32 that is `a` itself.
template <NumberType kType>
Matrix pack_left(Matrix a, int64_t rows, int64_t depth, float* to) {
  if constexpr (kType == NumberType::kFp32) {
    return a;
  } else if (a.column_stride == 1) {
    // An odd number of vectors apart, rows fall into different sets of the cache.
    const int64_t stride = round_up(words_in(depth, kType), kLanes) | kLanes;
    pair_columns(a, rows, depth, to, stride);
    return {to, stride};
  } else {
    const int64_t stride = round_up(rows, kLanes);
    pair_rows(a.transposed(), depth, rows, to, stride);  // NOLINT(*-suspicious-call-argument)
    return {to, 1, stride};
  }
}

// A right operand [depth, columns], of at most kPanel columns, as a panel [words, kPanel].
template <NumberType kType>
void pack_right(Matrix b, int64_t depth, int64_t columns, float* panel) {
  if (b.column_stride == 1) {
    pack_rows<kType>(b, depth, columns, panel, kPanel);
    return;
  }
  thread_local Buffer buffer;
  float* const rounded = kType == NumberType::kFp32 ? nullptr : buffer.floats(left_size<kType>(columns, depth));
  const Matrix by_column = pack_left<kType>(b.transposed(), columns, depth, rounded);
  copy_padded(by_column.transposed(), words_in(depth, kType), columns, panel, kPanel);
}

}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
