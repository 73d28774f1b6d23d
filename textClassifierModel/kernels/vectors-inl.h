// What the kernels share. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(SENTIO_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SENTIO_VECTORS_INL_H
#undef SENTIO_VECTORS_INL_H
#else
#define SENTIO_VECTORS_INL_H
#endif

#include <algorithm>
#include <array>

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include "textClassifierModel/kernels/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats kFloats;
inline constexpr int64_t kLanes = hn::MaxLanes(kFloats);

// A tile of sums fills the registers, less those that one step of the product needs.
inline constexpr int64_t kTileRows = HWY_REGISTERS >= 32 ? 8 : 6;
inline constexpr int64_t kTileVectors = HWY_REGISTERS >= 32 ? 3 : 2;
inline constexpr int64_t kPanel = kTileVectors * kLanes;

HWY_INLINE Vector splat(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE int64_t round_up(int64_t count, int64_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// A vector's place in a row, whose last one may be partial. Absent lanes load as 0.
struct Slice {
  int64_t start;
  int64_t count;

  HWY_INLINE Vector load(const float* row) const {
    return count >= kLanes ? hn::LoadU(kFloats, row + start) : hn::LoadN(kFloats, row + start, count);
  }
  HWY_INLINE void store(Vector value, float* row) const {
    if (count >= kLanes) {
      hn::StoreU(value, kFloats, row + start);
    } else {
      hn::StoreN(value, kFloats, row + start, count);
    }
  }
};

HWY_INLINE void for_each_slice(int64_t width, const auto& action) {
  int64_t start = 0;
  for (; start + kLanes <= width; start += kLanes) action(Slice{start, kLanes});
  if (start < width) action(Slice{start, width - start});
}

// Aligned memory that a thread keeps from one call of a kernel to the next.
class Buffer {
 public:
  // Valid until the next call.
  float* floats(int64_t count) {
    if (std::ssize(memory_) < count) memory_.resize(count);
    return memory_.data();
  }

 private:
  hwy::AlignedVector<float> memory_;
};

// Transposes the 4 × 4 block whose columns are `from_stride` apart.
HWY_INLINE void transpose_block(const float* from, int64_t from_stride, float* to, int64_t to_stride) {
  const hn::Full128<float> four;
  const auto column = [&](int index) HWY_ATTR { return hn::LoadU(four, from + index * from_stride); };
  const auto even_low = hn::InterleaveLower(four, column(0), column(2));
  const auto even_high = hn::InterleaveUpper(four, column(0), column(2));
  const auto odd_low = hn::InterleaveLower(four, column(1), column(3));
  const auto odd_high = hn::InterleaveUpper(four, column(1), column(3));
  hn::StoreU(hn::InterleaveLower(four, even_low, odd_low), four, to);
  hn::StoreU(hn::InterleaveUpper(four, even_low, odd_low), four, to + to_stride);
  hn::StoreU(hn::InterleaveLower(four, even_high, odd_high), four, to + 2 * to_stride);
  hn::StoreU(hn::InterleaveUpper(four, even_high, odd_high), four, to + 3 * to_stride);
}

inline void copy(Matrix from, int64_t rows, int64_t columns, float* to, int64_t to_stride) {
  if (from.column_stride == 1) {
    for (int64_t row = 0; row < rows; ++row, to += to_stride) {
      for_each_slice(columns, [&](Slice slice) HWY_ATTR { slice.store(slice.load(from.from(row, 0).data), to); });
    }
  } else if (rows < 4 || columns < 4) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) to[row * to_stride + column] = *from.from(row, column).data;
    }
  } else {
    // At a ragged edge the last block steps back and overlaps the one before.
    for (int64_t j = 0; j < columns; j += 4) {
      for (int64_t i = 0; i < rows; i += 4) {
        const int64_t row = std::min(i, rows - 4);
        const int64_t column = std::min(j, columns - 4);
        transpose_block(from.from(row, column).data, from.column_stride, to + row * to_stride + column, to_stride);
      }
    }
  }
}

// Copies into rows that end on a whole vector, as multiply_panel needs.
inline void copy_padded(Matrix from, int64_t rows, int64_t columns, float* to, int64_t to_stride) {
  if (const int64_t last = columns / kLanes * kLanes; last < columns) {
    for (int64_t row = 0; row < rows; ++row) hn::StoreU(hn::Zero(kFloats), kFloats, to + row * to_stride + last);
  }
  copy(from, rows, columns, to, to_stride);
}

}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
