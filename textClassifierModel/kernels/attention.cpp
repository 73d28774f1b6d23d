// Attention with one query in each lane, so that a narrow head wastes no lanes and softmax needs no sums across them.
// Queries go a panel at a time, and the backward pass recomputes the weights, so none are stored.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/attention.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <cmath>

#include "textClassifierModel/kernels/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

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

// Fills weights[key, query] for `count` queries from `first`, not yet normalized. It leaves those queries in
// transposed[width, kPanel].
void compute_weights(const Attention& head, int64_t first, int64_t count, float* transposed, float* weights,
                     Normalizers& normalizers) {
  copy_padded(head.queries.from(first, 0).transposed(), head.width, count, transposed, kPanel);
  if (head.gains) {
    score_additively(head, transposed, count, weights);
  } else {
    multiply_panel(head.keys, head.key_count, {transposed, kPanel}, count, head.width, Output{weights});
  }
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    const int64_t own_key = first + lane + head.key_count - head.query_count;
    for (int64_t key = own_key + 1; head.causal && key < head.key_count; ++key) {
      std::fill_n(weights + lane + key * kPanel, std::min(kLanes, key - own_key), -1e30F);
    }
    normalizers[lane / kLanes] = exponentiate(weights + lane, head.key_count, score_scale(head));
  }
}

// out[query] = Σ over keys of weights[key, query] · rows[key]
void sum_over_keys(const Attention& head, Matrix rows, int64_t width, const float* weights, int64_t count,
                   float* transposed, float* out, const Normalizers* normalizers = nullptr) {
  multiply_panel(rows.transposed(), width, {weights, kPanel}, count, head.key_count, Output{transposed});
  if (normalizers) normalize(*normalizers, count, transposed, width);
  copy({transposed, 1, kPanel}, count, width, out, head.heads * width);
}

// sums[key] += Σ over queries of weights[key, query] · rows[query]
void sum_over_queries(const Attention& head, Matrix rows, int64_t width, const float* weights, int64_t count,
                      float* buffer, Output sums) {
  for (int64_t column = 0; column < width; column += kPanel, sums.out += kPanel) {
    const int64_t columns = std::min(kPanel, width - column);
    copy_padded(rows.from(0, column), count, columns, buffer, kPanel);
    multiply_panel({weights, kPanel}, head.key_count, {buffer, kPanel}, columns, count, sums);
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

void attend(const Attention& head, float* out) {
  const int64_t widest = std::max(head.width, head.value_width);
  float* const transposed = scratch((widest + head.key_count) * kPanel);
  float* const weights = transposed + widest * kPanel;
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    Normalizers normalizers;
    compute_weights(head, first, count, transposed, weights, normalizers);
    sum_over_keys(head, head.values, head.value_width, weights, count, transposed,
                  out + first * head.heads * head.value_width, &normalizers);
  }
}

void attend_backward(const Attention& head, Matrix out_grad, const AttentionGrads& into) {
  const int64_t widest = round_up(std::max(head.width, head.value_width), kLanes);
  const int64_t buffer_size = std::max(widest, kPanel) * kPanel;
  float* const transposed = scratch(2 * (buffer_size + head.key_count * (kPanel + widest)));
  float* const buffer = transposed + buffer_size;
  float* const weights = buffer + buffer_size;
  float* const grads = weights + head.key_count * kPanel;
  const Output key_sums{grads + head.key_count * kPanel, widest, true};
  const Output value_sums{key_sums.out + head.key_count * widest, widest, true};
  std::fill_n(key_sums.out, 2 * head.key_count * widest, 0.0F);
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    float* const query_grad = into.queries + first * head.heads * head.width;
    Normalizers normalizers;
    compute_weights(head, first, count, transposed, weights, normalizers);
    normalize(normalizers, count, weights, head.key_count);
    copy_padded(out_grad.from(first, 0).transposed(), head.value_width, count, buffer, kPanel);
    multiply_panel(head.values, head.key_count, {buffer, kPanel}, count, head.value_width, Output{grads});
    softmax_backward(head, weights, count, grads);
    sum_over_queries(head, out_grad.from(first, 0), head.value_width, weights, count, buffer, value_sums);
    if (head.gains) {
      score_additively_backward(head, grads, count, transposed, key_sums, into.gains);
      copy({transposed, 1, kPanel}, count, head.width, query_grad, head.heads * head.width);
    } else {
      sum_over_keys(head, head.keys, head.width, grads, count, buffer, query_grad);
      sum_over_queries(head, head.queries.from(first, 0), head.width, grads, count, buffer, key_sums);
    }
  }
  copy({key_sums.out, widest}, head.key_count, head.width, into.keys, head.heads * head.width);
  copy({value_sums.out, widest}, head.key_count, head.value_width, into.values, head.heads * head.value_width);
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
