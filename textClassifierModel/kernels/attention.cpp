// Attention with one query in each lane, so that a narrow head wastes no lanes and softmax needs no sums across them.
// Queries go a panel at a time, and the backward pass computes the weights again, so none are stored.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/attention.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <cmath>

#include <hwy/contrib/math/math-inl.h>

#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

// One emitter for every product here, so that one copy of the loops serves them all.
struct Into {
  float* out;
  int64_t stride = kPanel;
  bool accumulate = false;

  HWY_INLINE void operator()(int64_t row, int64_t column, Vector sum) const {
    float* const place = out + row * stride + column;
    hn::Store(accumulate ? hn::Add(sum, hn::Load(kFloats, place)) : sum, kFloats, place);
  }
};

float score_scale(const Attention& head) {
  return 1 / std::sqrt(static_cast<float>(head.width));
}

// Fills weights[key, query] for `count` queries from `first`. `turned` is room for [width, kPanel].
void weigh(const Attention& head, int64_t first, int64_t count, float* turned, float* weights) {
  copy_padded(head.queries.from(first, 0).transposed(), head.width, count, turned, kPanel);
  multiply_panel(head.keys, head.key_count, {turned, kPanel}, count, head.width, Into{weights});
  const Vector scale = splat(score_scale(head));
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    float* const begin = weights + lane;
    const float* const end = weights + head.key_count * kPanel;
    if (head.causal) {
      const int64_t own_key = first + lane + head.key_count - head.query_count;
      for (int64_t key = own_key + 1; key < head.key_count; ++key) {
        std::fill_n(begin + key * kPanel, std::min(kLanes, key - own_key), -1e30F);
      }
    }
    Vector most = hn::Load(kFloats, begin);
    for (const float* score = begin; score < end; score += kPanel) most = hn::Max(most, hn::Load(kFloats, score));
    Vector total = hn::Zero(kFloats);
    for (float* score = begin; score < end; score += kPanel) {
      const Vector weight = hn::Exp(kFloats, hn::Mul(hn::Sub(hn::Load(kFloats, score), most), scale));
      total = hn::Add(total, weight);
      hn::Store(weight, kFloats, score);
    }
    const Vector share = hn::Div(splat(1), total);
    for (float* weight = begin; weight < end; weight += kPanel) {
      hn::Store(hn::Mul(hn::Load(kFloats, weight), share), kFloats, weight);
    }
  }
}

// out[query] = Σ over keys of weights[key, query] · rows[key]
void mix_keys(const Attention& head, Matrix rows, const float* weights, int64_t count, float* turned, float* out) {
  multiply_panel(rows.transposed(), head.width, {weights, kPanel}, count, head.key_count, Into{turned});
  copy({turned, 1, kPanel}, count, head.width, out, head.out_stride);
}

// sums[key] += Σ over queries of weights[key, query] · rows[query]
void mix_queries(const Attention& head, Matrix rows, const float* weights, int64_t count, float* room, Into sums) {
  for (int64_t column = 0; column < head.width; column += kPanel, sums.out += kPanel) {
    const int64_t columns = std::min(kPanel, head.width - column);
    copy_padded(rows.from(0, column), count, columns, room, kPanel);
    multiply_panel({weights, kPanel}, head.key_count, {room, kPanel}, columns, count, sums);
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
  float* const turned = scratch((head.width + head.key_count) * kPanel);
  float* const weights = turned + head.width * kPanel;
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    weigh(head, first, count, turned, weights);
    mix_keys(head, head.values, weights, count, turned, out + first * head.out_stride);
  }
}

void attend_backward(const Attention& head, Matrix out_grad, float* query_grad, float* key_grad, float* value_grad) {
  const int64_t padded = round_up(head.width, kLanes);
  const int64_t room_size = std::max(head.width, kPanel) * kPanel;
  float* const room = scratch(room_size + 2 * head.key_count * (kPanel + padded));
  float* const weights = room + room_size;
  float* const grads = weights + head.key_count * kPanel;
  float* const key_sums = grads + head.key_count * kPanel;
  float* const value_sums = key_sums + head.key_count * padded;
  std::fill_n(key_sums, 2 * head.key_count * padded, 0.0F);
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    weigh(head, first, count, room, weights);
    copy_padded(out_grad.from(first, 0).transposed(), head.width, count, room, kPanel);
    multiply_panel(head.values, head.key_count, {room, kPanel}, count, head.width, Into{grads});
    softmax_backward(head, weights, count, grads);
    mix_keys(head, head.keys, grads, count, room, query_grad + first * head.out_stride);
    mix_queries(head, head.queries.from(first, 0), grads, count, room, {key_sums, padded, true});
    mix_queries(head, out_grad.from(first, 0), weights, count, room, {value_sums, padded, true});
  }
  copy({key_sums, padded}, head.key_count, head.width, key_grad, head.out_stride);
  copy({value_sums, padded}, head.key_count, head.width, value_grad, head.out_stride);
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void attend(const Attention& head, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(attend)(head, out);
}

void attend_backward(const Attention& head, Matrix out_grad, float* query_grad, float* key_grad, float* value_grad) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(attend_backward)(head, out_grad, query_grad, key_grad, value_grad);
}

}  // namespace sentio::kernels
#endif
