// Attention with one query in each lane, so that a narrow head wastes no lanes and softmax needs no sums across them.
// Queries go a panel at a time, and the backward pass recomputes the weights, so none are stored.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/attention.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <cmath>

#include "textClassifierModel/kernels/functions-inl.h"
#include "textClassifierModel/kernels/operands-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

// With fewer queries or keys, rounding the operands costs more than bf16 saves.
constexpr int64_t kFewestTokensInBf16 = 32;

// One output type for every product here, so that multiply_panel is instantiated once.
struct Output {
  float* out;
  int64_t stride = kPanel;
  bool accumulate = false;

  HWY_INLINE void operator()(int64_t row, int64_t column, Vector sum) const {
    float* const place = out + row * stride + column;
    hn::Store(accumulate ? hn::Add(sum, hn::Load(kFloats, place)) : sum, kFloats, place);
  }
};

float score_scale(const Attention& head) {
  return head.gains ? 1 : 1 / std::sqrt(static_cast<float>(head.width));
}

// One term of the additive scores of a key, for a vector of the queries in transposed[width, kPanel].
HWY_INLINE Vector additive_term(const Attention& head, const float* transposed, int64_t key, int64_t column) {
  return tanh(hn::Add(hn::Load(kFloats, transposed + column * kPanel), splat(*head.keys.from(key, column).data)));
}

void score_additively(const Attention& head, const float* transposed, int64_t count, float* scores) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (int64_t key = 0; key < head.key_count; ++key) {
      Vector sum = hn::Zero(kFloats);
      for (int64_t column = 0; column < head.width; ++column) {
        sum = hn::MulAdd(additive_term(head, transposed + lane, key, column), splat(head.gains[column]), sum);
      }
      hn::Store(sum, kFloats, scores + key * kPanel + lane);
    }
  }
}

// From the scores' gradients. It replaces the queries in `transposed` with their gradients, and adds to the others.
void score_additively_backward(const Attention& head, const float* grads, int64_t count, float* transposed,
                               Output key_sums, float* gain_sums) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (int64_t column = 0; column < head.width; ++column) {
      Vector query_sum = hn::Zero(kFloats);
      Vector gain_sum = hn::Zero(kFloats);
      for (int64_t key = 0; key < head.key_count; ++key) {
        const Vector term = additive_term(head, transposed + lane, key, column);
        const Vector grad = hn::Load(kFloats, grads + key * kPanel + lane);
        const Vector inner = hn::Mul(hn::Mul(grad, splat(head.gains[column])), tanh_slope(term));
        gain_sum = hn::MulAdd(grad, term, gain_sum);
        query_sum = hn::Add(query_sum, inner);
        key_sums.out[key * key_sums.stride + column] += hn::ReduceSum(kFloats, inner);
      }
      gain_sums[column] += hn::ReduceSum(kFloats, gain_sum);
      hn::Store(query_sum, kFloats, transposed + column * kPanel + lane);
    }
  }
}

// For each query, 1 / the sum of its unnormalized weights.
using Normalizers = std::array<Vector, kTileVectors>;

// Replaces the scores of a vector of queries with their exponentials, and returns the reciprocals of their sums.
HWY_INLINE Vector exponentiate(float* scores, int64_t keys, float scale) {
  const float* const end = scores + keys * kPanel;
  std::array maxima{hn::Load(kFloats, scores), hn::Load(kFloats, scores)};  // two accumulators hide latency
  for (const float* score = scores; score < end; score += kPanel)
    maxima = {maxima[1], hn::Max(maxima[0], hn::Load(kFloats, score))};
  const Vector greatest = hn::Max(maxima[0], maxima[1]);
  const Vector factor = splat(scale * std::numbers::log2e_v<float>);
  Vector total = hn::Zero(kFloats);
  for (float* score = scores; score < end; score += kPanel) {
    const Vector weight = exp2(hn::Mul(hn::Sub(hn::Load(kFloats, score), greatest), factor));
    total = hn::Add(total, weight);
    hn::Store(weight, kFloats, score);
  }
  return hn::Div(splat(1), total);
}

// Multiplies each query's column of values[rows, kPanel] by its softmax normalizer.
void normalize(const Normalizers& normalizers, int64_t count, float* values, int64_t rows) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (float* value = values + lane; value < values + rows * kPanel; value += kPanel) {
      hn::Store(hn::Mul(hn::Load(kFloats, value), normalizers[lane / kLanes]), kFloats, value);
    }
  }
}

// Turns the gradient of the weights into that of the scores.
void softmax_backward(const Attention& head, const float* weights, int64_t count, float* grads) {
  const Vector scale = splat(score_scale(head));
  const int64_t end = head.key_count * kPanel;
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    Vector mean = hn::Zero(kFloats);
    for (int64_t i = lane; i < end; i += kPanel) {
      mean = hn::MulAdd(hn::Load(kFloats, weights + i), hn::Load(kFloats, grads + i), mean);
    }
    for (int64_t i = lane; i < end; i += kPanel) {
      const Vector centred = hn::Sub(hn::Load(kFloats, grads + i), mean);
      hn::Store(hn::Mul(hn::Mul(hn::Load(kFloats, weights + i), scale), centred), kFloats, grads + i);
    }
  }
}

// The left operand of a product, packed once for all the panels of queries.
template <NumberType kType>
struct Left {
  Left(Matrix a, int64_t its_rows, int64_t its_depth, Buffer& buffer)
      : words(pack_left<kType>(a, its_rows, its_depth, buffer.floats(left_size<kType>(its_rows, its_depth)))),
        rows(its_rows),
        depth(its_depth) {}

  void multiply(const float* panel, int64_t columns, Output output) const {
    multiply_panel<kType>(words, rows, panel, columns, words_in(depth, kType), output);
  }

  Matrix words;
  int64_t rows;
  int64_t depth;
};

// Fills weights[key, query] for `count` queries from `first`, not yet normalized. It leaves those queries in `panel`.
template <NumberType kType>
Normalizers compute_weights(const Attention& head, const Left<kType>& keys, int64_t first, int64_t count, float* panel,
                            float* weights) {
  pack_right<kType>(head.queries.from(first, 0).transposed(), head.width, count, panel);
  if (head.gains) {
    score_additively(head, panel, count, weights);
  } else {
    keys.multiply(panel, count, {weights});
  }
  Normalizers normalizers;
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    const int64_t own_key = first + lane + head.key_count - head.query_count;
    for (int64_t key = own_key + 1; head.causal && key < head.key_count; ++key) {
      std::fill_n(weights + lane + key * kPanel, std::min(kLanes, key - own_key), -1e30F);
    }
    normalizers[lane / kLanes] = exponentiate(weights + lane, head.key_count, score_scale(head));
  }
  return normalizers;
}

// sums[column, query] = Σ over keys of columns[column, key] · weights[key, query]. It overwrites the weights.
template <NumberType kType>
void sum_over_keys(const Left<kType>& columns, float* weights, int64_t count, float* sums) {
  if constexpr (kType == NumberType::kBf16) pair_rows({weights, kPanel}, columns.depth, count, weights, kPanel);
  columns.multiply(weights, count, {sums});
}

// sums[key] += Σ over queries of weights[key, query] · rows[query]
template <NumberType kType>
void sum_over_queries(const Left<kType>& weights, Matrix rows, int64_t width, float* panel, Output sums) {
  for (int64_t column = 0; column < width; column += kPanel, sums.out += kPanel) {
    const int64_t columns = std::min(kPanel, width - column);
    pack_right<kType>(rows.from(0, column), weights.depth, columns, panel);
    weights.multiply(panel, columns, sums);
  }
}

template <NumberType kType>
void attend_as(const Attention& head, float* out) {
  thread_local std::array<Buffer, 3> buffers;
  const int64_t widest = std::max(head.width, head.value_width);
  float* const panel = buffers[0].floats((widest + head.key_count) * kPanel);
  float* const weights = panel + widest * kPanel;
  const Left<kType> keys(head.keys, head.key_count, head.width, buffers[1]);
  const Left<kType> value_columns(head.values.transposed(), head.value_width, head.key_count, buffers[2]);
  const int64_t out_stride = head.heads * head.value_width;
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    const Normalizers normalizers = compute_weights(head, keys, first, count, panel, weights);
    sum_over_keys(value_columns, weights, count, panel);
    normalize(normalizers, count, panel, head.value_width);
    copy({panel, 1, kPanel}, count, head.value_width, out + first * out_stride, out_stride);
  }
}

template <NumberType kType>
void attend_backward_as(const Attention& head, Matrix out_grad, const AttentionGrads& into) {
  thread_local std::array<Buffer, 5> buffers;
  const int64_t widest = round_up(std::max(head.width, head.value_width), kLanes);
  const int64_t panel_size = std::max(widest, kPanel) * kPanel;
  float* const queries = buffers[0].floats(2 * (panel_size + head.key_count * (kPanel + widest)));
  float* const panel = queries + panel_size;
  float* const weights = panel + panel_size;
  float* const grads = weights + head.key_count * kPanel;
  const Output key_sums{grads + head.key_count * kPanel, widest, true};
  const Output value_sums{key_sums.out + head.key_count * widest, widest, true};
  std::fill_n(key_sums.out, 2 * head.key_count * widest, 0.0F);
  const Left<kType> keys(head.keys, head.key_count, head.width, buffers[1]);
  const Left<kType> key_columns(head.keys.transposed(), head.width, head.key_count, buffers[2]);
  const Left<kType> values(head.values, head.key_count, head.value_width, buffers[3]);
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    const auto by_key = [&](const float* matrix)
                            HWY_ATTR { return Left<kType>({matrix, kPanel}, head.key_count, count, buffers[4]); };
    const Normalizers normalizers = compute_weights(head, keys, first, count, queries, weights);
    normalize(normalizers, count, weights, head.key_count);
    pack_right<kType>(out_grad.from(first, 0).transposed(), head.value_width, count, panel);
    values.multiply(panel, count, {grads});
    softmax_backward(head, weights, count, grads);
    sum_over_queries(by_key(weights), out_grad.from(first, 0), head.value_width, panel, value_sums);
    // Either branch leaves the queries' gradients in their place.
    if (head.gains) {
      score_additively_backward(head, grads, count, queries, key_sums, into.gains);
    } else {
      sum_over_queries(by_key(grads), head.queries.from(first, 0), head.width, panel, key_sums);
      sum_over_keys(key_columns, grads, count, queries);
    }
    const int64_t stride = head.heads * head.width;
    copy({queries, 1, kPanel}, count, head.width, into.queries + first * stride, stride);
  }
  copy({key_sums.out, widest}, head.key_count, head.width, into.keys, head.heads * head.width);
  copy({value_sums.out, widest}, head.key_count, head.value_width, into.values, head.heads * head.value_width);
}

bool runs_in_bf16(const Attention& head) {
  const bool is_long = std::min(head.query_count, head.key_count) >= kFewestTokensInBf16;
  return head.type == NumberType::kBf16 && head.gains == nullptr && is_long;
}

void attend(const Attention& head, float* out) {
  if (runs_in_bf16(head)) {
    attend_as<NumberType::kBf16>(head, out);
  } else {
    attend_as<NumberType::kFp32>(head, out);
  }
}

void attend_backward(const Attention& head, Matrix out_grad, const AttentionGrads& into) {
  if (runs_in_bf16(head)) {
    attend_backward_as<NumberType::kBf16>(head, out_grad, into);
  } else {
    attend_backward_as<NumberType::kFp32>(head, out_grad, into);
  }
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void attend(const Attention& head, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(attend)(head, out);
}

void attend_backward(const Attention& head, Matrix out_grad, const AttentionGrads& into) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(attend_backward)(head, out_grad, into);
}

}  // namespace sentio::kernels
#endif
