// Products with prepacked weights, in fp32 or int8. A panel holds kPanel outputs. Its rows are words of 32 bits, each
// one float or four int8 values, so one tile serves both. In int8, each output's scale and the sum of its weights
// follow.
#undef HWY_DISABLED_TARGETS  // unlike the other kernels, this one gains from VNNI
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/packed.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <utility>

#include <hwy/cache_control.h>

#include "textClassifierModel/kernels/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<Floats> kInts;
constexpr hn::Repartition<uint8_t, Floats> kUint8s;
constexpr hn::Repartition<int8_t, Floats> kInt8s;
using Ints = hn::Vec<decltype(kInts)>;

// Without VNNI, x86 adds pairs of products in 16 bits. With weights of 7 bits those cannot overflow.
constexpr bool kAddsInPairs = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL;
constexpr float kMaxWeight = kAddsInPairs ? 64 : 127;

// Adds the products of one word of an input with one of each output's weights.
template <bool kInt8>
HWY_INLINE auto add_products(const float* input, Vector weights, auto sums) {
  const Vector word = splat(*input);
  if constexpr (!kInt8) {
    return hn::MulAdd(word, weights, sums);
  } else if constexpr (kAddsInPairs) {
    const hn::Repartition<int16_t, Floats> halves;
    const auto pairs = hn::SatWidenMulPairwiseAdd(halves, hn::BitCast(kUint8s, word), hn::BitCast(kInt8s, weights));
    return hn::Add(sums, hn::WidenMulPairwiseAdd(kInts, pairs, hn::Set(halves, 1)));
  } else {
    return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kUint8s, word), hn::BitCast(kInt8s, weights), sums);
  }
}

// Writes its sums to out[kRows, kPanel]. It prefetches a cache line per word, as weights come from main memory.
template <bool kInt8, int64_t kVectors, int64_t kRows>
HWY_NOINLINE void sum_tile(Matrix a, const float* panel, int64_t words, const char* prefetch, int64_t prefetch_step,
                           float* out) {
  const std::conditional_t<kInt8, decltype(kInts), Floats> tag;
  std::array<hn::Vec<decltype(tag)>, kRows * kVectors> sums;
  HWY_UNROLL(24) for (auto& sum : sums) sum = hn::Zero(tag);
  for (const float* const end = a.data + words; a.data < end; ++a.data, panel += kPanel, prefetch += prefetch_step) {
    __builtin_prefetch(prefetch, 0, 2);
    HWY_UNROLL(8) for (int64_t r = 0; r < kRows; ++r) {
      HWY_UNROLL(3) for (int64_t v = 0; v < kVectors; ++v) {
        auto& sum = sums[r * kVectors + v];
        sum = add_products<kInt8>(a.data + r * a.row_stride, hn::Load(kFloats, panel + v * kLanes), sum);
      }
    }
  }
  HWY_UNROLL(24) for (int64_t i = 0; i < kRows * kVectors; ++i) {
    hn::Store(hn::BitCast(kFloats, sums[i]), kFloats, out + i / kVectors * kPanel + i % kVectors * kLanes);
  }
}

template <bool kInt8, size_t... kShapes>
constexpr auto all_tiles(std::index_sequence<kShapes...> /*shapes*/) {
  return std::array{&sum_tile<kInt8, kShapes / kTileRows + 1, kShapes % kTileRows + 1>...};
}

// Either GELU within 1e-3, which is finer than the int8 that the result is quantised to.
HWY_INLINE Vector approximate_gelu(Vector x) {
  const Vector inside = hn::Clamp(x, splat(-3.75F), splat(3.75F));
  const Vector square = hn::Mul(inside, inside);
  Vector sum = splat(-4.66888006e-07F);
  HWY_UNROLL(5)
  for (const float term : {2.60115662e-05F, -6.05256244e-4F, 7.77231613e-3F, -0.0623840476F, 0.396303603F}) {
    sum = hn::MulAdd(sum, square, splat(term));
  }
  return hn::Mul(x, hn::MulAdd(sum, inside, splat(0.5F)));
}

// A quantised input stands for minimum + step · value, each row with its own minimum and step.
struct Inputs {
  Matrix words;
  const float* ranges = nullptr;  // [rows, 2]
};

template <bool kInt8>
HWY_INLINE void finish_tile(const PackedProduct& p, const Panel& panel, const Inputs& inputs, int64_t first_row,
                            int64_t rows, const float* sums, const auto& activate) {
  const float* const scales = panel.weights + words_in(p.depth, kInt8) * kPanel;
  for_each_slice(panel.columns, [&](Slice slice) HWY_ATTR {
    const Vector bias = slice.load(p.bias + panel.first_column);
    const Vector scale = kInt8 ? hn::Load(kFloats, scales + slice.start) : bias;
    const Vector weight_sum = kInt8 ? hn::Load(kFloats, scales + kPanel + slice.start) : bias;
    for (int64_t row = first_row; row < first_row + rows; ++row) {
      Vector sum = hn::Load(kFloats, sums + (row - first_row) * kPanel + slice.start);
      if constexpr (kInt8) {
        sum = hn::Mul(hn::ConvertTo(kFloats, hn::BitCast(kInts, sum)), splat(inputs.ranges[2 * row + 1]));
        sum = hn::MulAdd(hn::MulAdd(weight_sum, splat(inputs.ranges[2 * row]), sum), scale, bias);
      } else {
        sum = hn::Add(sum, bias);
      }
      slice.store(activate(sum), p.out + row * p.out_stride + panel.first_column);
    }
  });
}

// A panel stays in the L2 cache while all the rows pass, and the next one is prefetched meanwhile.
template <bool kInt8>
void multiply_panels(const PackedProduct& p, const Inputs& inputs, const auto& activate) {
  static constexpr auto kTiles = all_tiles<kInt8>(std::make_index_sequence<kTileVectors * kTileRows>());
  HWY_ALIGN std::array<float, kTileRows * kPanel> sums;
  const int64_t words = words_in(p.depth, kInt8);
  const int64_t tiles = round_up(p.rows, kTileRows) / kTileRows;
  const int64_t prefetch_step = std::min<int64_t>(64, round_up(sizeof(float) * kPanel, tiles) / tiles);
  for (const Panel& panel : p.panels) {
    const auto* prefetch = reinterpret_cast<const char*>(panel.weights + words * kPanel);
    for (int64_t tile = 0; tile < tiles; ++tile, prefetch += prefetch_step * words) {
      const int64_t row = p.rows * tile / tiles;
      const int64_t rows = p.rows * (tile + 1) / tiles - row;
      const auto sum_tile = kTiles[(panel.columns - 1) / kLanes * kTileRows + rows - 1];
      sum_tile(inputs.words.from(row, 0), panel.weights, words, prefetch, prefetch_step, sums.data());
      finish_tile<kInt8>(p, panel, inputs, row, rows, sums.data(), activate);
    }
  }
}

// The minimum and maximum of a row and 0.
HWY_INLINE std::pair<float, float> range_of(const float* row, int64_t count) {
  std::array bounds{splat(0), splat(0), splat(0), splat(0)};
  for_each_slice(count, [&](Slice slice) HWY_ATTR {  // two sets of accumulators hide latency
    bounds = {bounds[2], bounds[3], hn::Min(bounds[0], slice.load(row)), hn::Max(bounds[1], slice.load(row))};
  });
  return {hn::ReduceMin(kFloats, hn::Min(bounds[0], bounds[2])), hn::ReduceMax(kFloats, hn::Max(bounds[1], bounds[3]))};
}

// May write up to one vector past the end of the row.
template <typename Quantized>
HWY_INLINE void quantize_row(const float* row, int64_t count, float factor, float shift, Quantized* out) {
  const hn::Rebind<Quantized, Floats> tag;
  for_each_slice(count, [&](Slice slice) HWY_ATTR {
    const Ints rounded = hn::NearestInt(hn::MulAdd(slice.load(row), splat(factor), splat(shift)));
    hn::StoreU(hn::DemoteTo(tag, rounded), tag, out + slice.start);
  });
}

// Each token has its own range, so that no text depends on its neighbours. 0 stays exact, as most ReLU outputs are 0.
Inputs quantize_inputs(const PackedProduct& p) {
  const int64_t stride = round_up(words_in(p.depth, true), 16) + 16;
  float* const words = scratch(p.rows * (stride + 2));
  float* const ranges = words + p.rows * stride;
  for (int64_t row = 0; row < p.rows; ++row) {
    const auto [minimum, maximum] = range_of(p.a.from(row, 0).data, p.depth);
    const float step = std::max((maximum - minimum) / 255, 1e-30F);
    const float zero = std::nearbyint(-minimum / step);
    quantize_row(p.a.from(row, 0).data, p.depth, 1 / step, zero, reinterpret_cast<uint8_t*>(words + row * stride));
    ranges[2 * row] = -zero * step;
    ranges[2 * row + 1] = step;
  }
  return {{words, stride}, ranges};
}

template <bool kInt8>
void multiply_as(const PackedProduct& p) {
  const Inputs inputs = kInt8 ? quantize_inputs(p) : Inputs{p.a};
  if (!p.activation) return multiply_panels<kInt8>(p, inputs, [](Vector x) HWY_ATTR { return x; });
  multiply_panels<kInt8>(p, inputs, [kind = *p.activation](Vector x) HWY_ATTR {
    if (kind == Activation::kRelu) return hn::ZeroIfNegative(x);
    Vector unused_slope;
    return kInt8 ? approximate_gelu(x) : hn::Mul(x, gelu_cdf(kind, x, unused_slope));
  });
}

void multiply_packed(const PackedProduct& product) {
  if (product.is_int8) {
    multiply_as<true>(product);
  } else {
    multiply_as<false>(product);
  }
}

void pack_panel(Matrix weights, int64_t columns, int64_t depth, bool is_int8, float* panel) {
  if (!is_int8) {
    copy(weights.transposed(), depth, columns, panel, kPanel);
    return;
  }
  const int64_t words = words_in(depth, true);
  float* const rows = scratch(columns * words + kLanes);
  float* const scales = panel + words * kPanel;
  for (int64_t column = 0; column < columns; ++column) {
    auto* const quantized = reinterpret_cast<int8_t*>(rows + column * words);
    const auto [minimum, maximum] = range_of(weights.from(column, 0).data, depth);
    scales[column] = std::max({-minimum, maximum, 1e-30F}) / kMaxWeight;
    quantize_row(weights.from(column, 0).data, depth, 1 / scales[column], 0, quantized);
    auto sum = hn::Zero(kInts);
    for_each_slice(words, [&](Slice slice) HWY_ATTR {
      const auto quads = hn::BitCast(kInt8s, slice.load(rows + column * words));
      sum = hn::SumOfMulQuadAccumulate(kInts, hn::Set(kUint8s, 1), quads, sum);
    });
    scales[kPanel + column] = static_cast<float>(hn::ReduceSum(kInts, sum));
  }
  copy({rows, 1, words}, words, columns, panel, kPanel);
}

int64_t panel_width() {
  return kPanel;
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

int64_t panel_width() {
  HWY_EXPORT_T(Table, panel_width);
  return HWY_DYNAMIC_DISPATCH_T(Table)();
}

void pack_panel(Matrix weights, int64_t columns, int64_t depth, bool is_int8, float* panel) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(pack_panel)(weights, columns, depth, is_int8, panel);
}

void multiply_packed(const PackedProduct& product) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply_packed)(product);
}

}  // namespace sentio::kernels
#endif
