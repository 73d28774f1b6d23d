// Attention with one query in each lane, so that a narrow head wastes no lanes and softmax needs no sums across them.
// Queries go a panel at a time, and the backward pass computes the weights again, so none are stored.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/attention.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <cmath>

#include "textClassifierModel/kernels/functions-inl.h"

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
  return head.gains ? 1 : 1 / std::sqrt(static_cast<float>(head.width));
}

// One term of the additive scores of a key, for a vector of the queries in turned[width, kPanel].
HWY_INLINE Vector additive_term(const Attention& head, const float* turned, int64_t key, int64_t column) {
  return tanh(hn::Add(hn::Load(kFloats, turned + column * kPanel), splat(*head.keys.from(key, column).data)));
}

void score_additively(const Attention& head, const float* turned, int64_t count, float* scores) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (int64_t key = 0; key < head.key_count; ++key) {
      Vector sum = hn::Zero(kFloats);
      for (int64_t column = 0; column < head.width; ++column) {
        sum = hn::MulAdd(additive_term(head, turned + lane, key, column), splat(head.gains[column]), sum);
      }
      hn::Store(sum, kFloats, scores + key * kPanel + lane);
    }
  }
}

// From the scores' gradients. It replaces the queries in `turned` with their gradients, and adds to the others.
void score_additively_backward(const Attention& head, const float* grads, int64_t count, float* turned, Into key_sums,
                               float* gain_sums) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (int64_t column = 0; column < head.width; ++column) {
      Vector query_sum = hn::Zero(kFloats);
      Vector gain_sum = hn::Zero(kFloats);
      for (int64_t key = 0; key < head.key_count; ++key) {
        const Vector term = additive_term(head, turned + lane, key, column);
        const Vector grad = hn::Load(kFloats, grads + key * kPanel + lane);
        const Vector inner = hn::Mul(hn::Mul(grad, splat(head.gains[column])), tanh_slope(term));
        gain_sum = hn::MulAdd(grad, term, gain_sum);
        query_sum = hn::Add(query_sum, inner);
        key_sums.out[key * key_sums.stride + column] += hn::ReduceSum(kFloats, inner);
      }
      gain_sums[column] += hn::ReduceSum(kFloats, gain_sum);
      hn::Store(query_sum, kFloats, turned + column * kPanel + lane);
    }
  }
}

// What the weights of each query must be multiplied by to sum to 1.
using Shares = std::array<Vector, kTileVectors>;

// Turns a vector of queries' scores into their exponentials, and returns its shares.
HWY_INLINE Vector exponentiate(float* scores, int64_t keys, float scale) {
  const float* const end = scores + keys * kPanel;
  std::array most{hn::Load(kFloats, scores), hn::Load(kFloats, scores)};  // two chains, taken in turn
  for (const float* score = scores; score < end; score += kPanel)
    most = {most[1], hn::Max(most[0], hn::Load(kFloats, score))};
  const Vector greatest = hn::Max(most[0], most[1]);
  const Vector factor = splat(scale * std::numbers::log2e_v<float>);
  Vector total = hn::Zero(kFloats);
  for (float* score = scores; score < end; score += kPanel) {
    const Vector weight = exp2(hn::Mul(hn::Sub(hn::Load(kFloats, score), greatest), factor));
    total = hn::Add(total, weight);
    hn::Store(weight, kFloats, score);
  }
  return hn::Div(splat(1), total);
}

// Multiplies each query's column of values[rows, kPanel] by its share.
void share_out(const Shares& shares, int64_t count, float* values, int64_t rows) {
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    for (float* value = values + lane; value < values + rows * kPanel; value += kPanel) {
      hn::Store(hn::Mul(hn::Load(kFloats, value), shares[lane / kLanes]), kFloats, value);
    }
  }
}

// Fills weights[key, query] for `count` queries from `first`, but for their shares. It leaves those queries in
// turned[width, kPanel].
void weigh(const Attention& head, int64_t first, int64_t count, float* turned, float* weights, Shares& shares) {
  copy_padded(head.queries.from(first, 0).transposed(), head.width, count, turned, kPanel);
  if (head.gains) {
    score_additively(head, turned, count, weights);
  } else {
    multiply_panel(head.keys, head.key_count, {turned, kPanel}, count, head.width, Into{weights});
  }
  for (int64_t lane = 0; lane < count; lane += kLanes) {
    const int64_t own_key = first + lane + head.key_count - head.query_count;
    for (int64_t key = own_key + 1; head.causal && key < head.key_count; ++key) {
      std::fill_n(weights + lane + key * kPanel, std::min(kLanes, key - own_key), -1e30F);
    }
    shares[lane / kLanes] = exponentiate(weights + lane, head.key_count, score_scale(head));
  }
}

// out[query] = Σ over keys of weights[key, query] · rows[key]
void mix_keys(const Attention& head, Matrix rows, int64_t width, const float* weights, int64_t count, float* turned,
              float* out, const Shares* shares = nullptr) {
  multiply_panel(rows.transposed(), width, {weights, kPanel}, count, head.key_count, Into{turned});
  if (shares) share_out(*shares, count, turned, width);
  copy({turned, 1, kPanel}, count, width, out, head.heads * width);
}

// sums[key] += Σ over queries of weights[key, query] · rows[query]
void mix_queries(const Attention& head, Matrix rows, int64_t width, const float* weights, int64_t count, float* room,
                 Into sums) {
  for (int64_t column = 0; column < width; column += kPanel, sums.out += kPanel) {
    const int64_t columns = std::min(kPanel, width - column);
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
  const int64_t widest = std::max(head.width, head.value_width);
  float* const turned = scratch((widest + head.key_count) * kPanel);
  float* const weights = turned + widest * kPanel;
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    Shares shares;
    weigh(head, first, count, turned, weights, shares);
    mix_keys(head, head.values, head.value_width, weights, count, turned, out + first * head.heads * head.value_width,
             &shares);
  }
}

void attend_backward(const Attention& head, Matrix out_grad, const AttentionGrads& into) {
  const int64_t widest = round_up(std::max(head.width, head.value_width), kLanes);
  const int64_t room_size = std::max(widest, kPanel) * kPanel;
  float* const turned = scratch(2 * (room_size + head.key_count * (kPanel + widest)));
  float* const room = turned + room_size;
  float* const weights = room + room_size;
  float* const grads = weights + head.key_count * kPanel;
  const Into key_sums{grads + head.key_count * kPanel, widest, true};
  const Into value_sums{key_sums.out + head.key_count * widest, widest, true};
  std::fill_n(key_sums.out, 2 * head.key_count * widest, 0.0F);
  for (int64_t first = 0; first < head.query_count; first += kPanel) {
    const int64_t count = std::min(kPanel, head.query_count - first);
    float* const query_grad = into.queries + first * head.heads * head.width;
    Shares shares;
    weigh(head, first, count, turned, weights, shares);
    share_out(shares, count, weights, head.key_count);
    copy_padded(out_grad.from(first, 0).transposed(), head.value_width, count, room, kPanel);
    multiply_panel(head.values, head.key_count, {room, kPanel}, count, head.value_width, Into{grads});
    softmax_backward(head, weights, count, grads);
    mix_queries(head, out_grad.from(first, 0), head.value_width, weights, count, room, value_sums);
    if (head.gains) {
      score_additively_backward(head, grads, count, turned, key_sums, into.gains);
      copy({turned, 1, kPanel}, count, head.width, query_grad, head.heads * head.width);
    } else {
      mix_keys(head, head.keys, head.width, grads, count, room, query_grad);
      mix_queries(head, head.queries.from(first, 0), head.width, grads, count, room, key_sums);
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
