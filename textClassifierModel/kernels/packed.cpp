// Products with prepacked weights. A panel holds kPanel outputs. In int8, each output's scale and the sum of its
// weights follow its words.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/packed.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <utility>

#include "textClassifierModel/kernels/functions-inl.h"
#include "textClassifierModel/kernels/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

using enum NumberType;

// With weights of 7 bits, sums of pairs cannot overflow.
constexpr float kMaxWeight = kAddsInPairs ? 64 : 127;

// Writes its sums to out[kRows, kPanel]. It prefetches a cache line per word, as weights come from main memory.
template <NumberType kType, int64_t kVectors, int64_t kRows>
HWY_NOINLINE void sum_tile(Matrix a, const float* panel, int64_t words, const char* prefetch, int64_t prefetch_step,
                           float* out) {
  const auto store = [out](int64_t row, int64_t column, Vector sums)
                         HWY_ATTR { hn::Store(sums, kFloats, out + row * kPanel + column); };
  const auto prefetch_line = [&]() HWY_ATTR {
    __builtin_prefetch(prefetch, 0, 2);
    prefetch += prefetch_step;
  };
  multiply_tile<kType, kRows, kVectors>({a.data, a.row_stride}, 0, panel, words, store, prefetch_line);
}

template <NumberType kType, size_t... kShapes>
constexpr auto all_tiles(std::index_sequence<kShapes...> /*shapes*/) {
  return std::array{&sum_tile<kType, kShapes / kTileRows + 1, kShapes % kTileRows + 1>...};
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

template <NumberType kType>
HWY_INLINE void finish_tile(const PackedProduct& p, const Panel& panel, const Inputs& inputs, int64_t first_row,
                            int64_t rows, const float* sums, const auto& activate) {
  constexpr bool kIsInt8 = kType == kInt8;
  const float* const scales = panel.weights + words_in(p.depth, kType) * kPanel;
  for_each_slice(panel.columns, [&](Slice slice) HWY_ATTR {
    const Vector bias = slice.load(p.bias + panel.first_column);
    const Vector scale = kIsInt8 ? hn::Load(kFloats, scales + slice.start) : bias;
    const Vector weight_sum = kIsInt8 ? hn::Load(kFloats, scales + kPanel + slice.start) : bias;
    for (int64_t row = first_row; row < first_row + rows; ++row) {
      Vector sum = hn::Load(kFloats, sums + (row - first_row) * kPanel + slice.start);
      if constexpr (kIsInt8) {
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
template <NumberType kType>
void multiply_panels(const PackedProduct& p, const Inputs& inputs, const auto& activate) {
  static constexpr auto kTiles = all_tiles<kType>(std::make_index_sequence<kTileVectors * kTileRows>());
  HWY_ALIGN std::array<float, kTileRows * kPanel> sums;
  const int64_t words = words_in(p.depth, kType);
  const int64_t tiles = round_up(p.rows, kTileRows) / kTileRows;
  const int64_t prefetch_step = std::min<int64_t>(64, round_up(sizeof(float) * kPanel, tiles) / tiles);
  for (const Panel& panel : p.panels) {
    const auto* prefetch = reinterpret_cast<const char*>(panel.weights + words * kPanel);
    for (int64_t tile = 0; tile < tiles; ++tile, prefetch += prefetch_step * words) {
      const int64_t row = p.rows * tile / tiles;
      const int64_t rows = p.rows * (tile + 1) / tiles - row;
      const auto sum_tile = kTiles[(panel.columns - 1) / kLanes * kTileRows + rows - 1];
      sum_tile(inputs.words.from(row, 0), panel.weights, words, prefetch, prefetch_step, sums.data());
      finish_tile<kType>(p, panel, inputs, row, rows, sums.data(), activate);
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
    const auto rounded = hn::NearestInt(hn::MulAdd(slice.load(row), splat(factor), splat(shift)));
    hn::StoreU(hn::DemoteTo(tag, rounded), tag, out + slice.start);
  });
}

// Each token has its own range, so that no text depends on its neighbours. 0 stays exact, as most ReLU outputs are 0.
Inputs quantize_inputs(const PackedProduct& p) {
  thread_local Buffer buffer;
  const int64_t stride = round_up(words_in(p.depth, kInt8), 16) + 16;
  float* const words = buffer.floats(p.rows * (stride + 2));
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

template <NumberType kType>
Inputs pack_inputs(const PackedProduct& p) {
  if constexpr (kType == kInt8) {
    return quantize_inputs(p);
  } else if constexpr (kType == kBf16) {
    thread_local Buffer buffer;
    return {pack_left<kBf16>(p.a, p.rows, p.depth, buffer.floats(left_size<kBf16>(p.rows, p.depth)))};
  } else {
    return {p.a};
  }
}

template <NumberType kType>
void multiply_as(const PackedProduct& p) {
  const Inputs inputs = pack_inputs<kType>(p);
  if (!p.activation) return multiply_panels<kType>(p, inputs, [](Vector x) HWY_ATTR { return x; });
  multiply_panels<kType>(p, inputs, [kind = *p.activation](Vector x) HWY_ATTR {
    if (kind == Activation::kRelu) return hn::ZeroIfNegative(x);
    Vector unused_slope;
    return kType == kInt8 ? approximate_gelu(x) : hn::Mul(x, gelu_cdf(kind, x, unused_slope));
  });
}

void multiply_packed(const PackedProduct& product) {
  switch (product.type) {
    case kFp32:
      multiply_as<kFp32>(product);
      break;
    case kBf16:
      multiply_as<kBf16>(product);
      break;
    case kInt8:
      multiply_as<kInt8>(product);
      break;
  }
}

void quantize_panel(Matrix weights, int64_t columns, int64_t depth, float* panel) {
  thread_local Buffer buffer;
  const int64_t words = words_in(depth, kInt8);
  float* const rows = buffer.floats(columns * words + kLanes);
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

void pack_panel(Matrix weights, int64_t columns, int64_t depth, NumberType type, float* panel) {
  switch (type) {
    case kFp32:
      pack_right<kFp32>(weights.transposed(), depth, columns, panel);
      break;
    case kBf16:
      pack_right<kBf16>(weights.transposed(), depth, columns, panel);
      break;
    case kInt8:
      quantize_panel(weights, columns, depth, panel);
      break;
  }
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

void pack_panel(Matrix weights, int64_t columns, int64_t depth, NumberType type, float* panel) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(pack_panel)(weights, columns, depth, type, panel);
}

void multiply_packed(const PackedProduct& product) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(multiply_packed)(product);
}

}  // namespace sentio::kernels
#endif
