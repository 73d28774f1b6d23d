// The one matrix product, for every number type. Highway includes this once for each instruction set, hence the unusual
// guard.
#if defined(SENTIO_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SENTIO_PRODUCT_INL_H
#undef SENTIO_PRODUCT_INL_H
#else
#define SENTIO_PRODUCT_INL_H
#endif

#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {

inline constexpr hn::RebindToSigned<Floats> kInts;
inline constexpr hn::Repartition<hwy::bfloat16_t, Floats> kBf16s;
inline constexpr hn::Repartition<uint8_t, Floats> kUint8s;
inline constexpr hn::Repartition<int8_t, Floats> kInt8s;

// Without VNNI, x86 adds pairs of int8 products in 16 bits.
inline constexpr bool kAddsInPairs = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL;

// Adds to each lane the products of the values in its two words. In int8, the left ones are unsigned.
template <NumberType kType>
HWY_INLINE auto add_products(Vector left, Vector right, auto sums) {
  if constexpr (kType == NumberType::kFp32) {
    return hn::MulAdd(left, right, sums);
  } else if constexpr (kType == NumberType::kBf16) {
    Vector odd = hn::Zero(kFloats);  // stays 0 where the processor has the instruction
    sums = hn::ReorderWidenMulAccumulate(kFloats, hn::BitCast(kBf16s, left), hn::BitCast(kBf16s, right), sums, odd);
    return hn::RearrangeToOddPlusEven(sums, odd);
  } else if constexpr (kAddsInPairs) {
    const hn::Repartition<int16_t, Floats> halves;
    const auto pairs = hn::SatWidenMulPairwiseAdd(halves, hn::BitCast(kUint8s, left), hn::BitCast(kInt8s, right));
    return hn::Add(sums, hn::WidenMulPairwiseAdd(kInts, pairs, hn::Set(halves, 1)));
  } else {
    return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kUint8s, left), hn::BitCast(kInt8s, right), sums);
  }
}

// Multiplies kRows rows of `a` by a panel [words, kPanel], and calls emit(row, column, sums) for each vector of the
// result. on_word() runs once for each word.
template <NumberType kType, int64_t kRows, int64_t kVectors>
HWY_INLINE void multiply_tile(Matrix a, int64_t first_row, const float* panel, int64_t words, const auto& emit,
                              auto on_word) {
  const std::conditional_t<kType == NumberType::kInt8, decltype(kInts), Floats> tag;
  std::array<hn::Vec<decltype(tag)>, kRows * kVectors> sums;
  HWY_UNROLL(24) for (auto& sum : sums) sum = hn::Zero(tag);
  const float* a_column = a.from(first_row, 0).data;
  for (; words > 0; --words, a_column += a.column_stride, panel += kPanel) {
    on_word();
    HWY_UNROLL(8) for (int64_t r = 0; r < kRows; ++r) {
      const Vector left = splat(a_column[r * a.row_stride]);
      HWY_UNROLL(3) for (int64_t v = 0; v < kVectors; ++v) {
        auto& sum = sums[r * kVectors + v];
        sum = add_products<kType>(left, hn::LoadU(kFloats, panel + v * kLanes), sum);
      }
    }
  }
  HWY_UNROLL(24) for (int64_t i = 0; i < kRows * kVectors; ++i) {
    emit(first_row + i / kVectors, i % kVectors * kLanes, hn::BitCast(kFloats, sums[i]));
  }
}

// The same for any number of rows, and the first `columns` of the panel, which must be readable up to a whole vector.
template <NumberType kType, int64_t kVectors = kTileVectors>
HWY_NOINLINE void multiply_panel(Matrix a, int64_t rows, const float* panel, int64_t columns, int64_t words,
                                 const auto emit) {
  if constexpr (kVectors > 1) {
    if (columns <= (kVectors - 1) * kLanes) {
      return multiply_panel<kType, kVectors - 1>(a, rows, panel, columns, words, emit);
    }
  }
  const auto idle = [] {};
  int64_t row = 0;
  for (; row + kTileRows <= rows; row += kTileRows) {
    multiply_tile<kType, kTileRows, kVectors>(a, row, panel, words, emit, idle);
  }
  for (; row + 4 <= rows; row += 4) multiply_tile<kType, 4, kVectors>(a, row, panel, words, emit, idle);
  for (; row + 2 <= rows; row += 2) multiply_tile<kType, 2, kVectors>(a, row, panel, words, emit, idle);
  if (row < rows) multiply_tile<kType, 1, kVectors>(a, row, panel, words, emit, idle);
}

}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
