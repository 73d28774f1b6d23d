// GELU is x times a share between 0 and 1. One exponential gives both that share and its slope.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/gelu.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <numbers>

#include "textClassifierModel/kernels/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

constexpr float kBellHeight = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;

// The normal distribution, by Abramowitz and Stegun's 26.2.17: within 7.5e-8.
HWY_INLINE Vector normal_share(Vector x, Vector& slope) {
  slope = hn::Mul(exp(hn::Mul(hn::Mul(x, x), splat(-0.5F))), splat(kBellHeight));
  const Vector t = hn::Div(splat(1), hn::MulAdd(hn::Abs(x), splat(0.2316419F), splat(1)));
  Vector sum = splat(1.330274429F);
  HWY_UNROLL(4)
  for (const float term : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F})
    sum = hn::MulAdd(sum, t, splat(term));
  const Vector tail = hn::Mul(hn::Mul(sum, t), slope);
  return hn::IfNegativeThenElse(x, tail, hn::Sub(splat(1), tail));
}

// (1 + tanh(u)) / 2 is the logistic function of 2u.
HWY_INLINE Vector tanh_share(Vector x, Vector& slope) {
  constexpr float kLinear = 4 * kBellHeight;
  constexpr float kCubic = kLinear * 0.044715F;
  const Vector square = hn::Mul(x, x);
  const Vector twice = hn::Mul(x, hn::MulAdd(square, splat(kCubic), splat(kLinear)));
  const Vector share = logistic(twice);
  slope = hn::Mul(hn::NegMulAdd(share, share, share), hn::MulAdd(square, splat(3 * kCubic), splat(kLinear)));
  return share;
}

void gelu(Activation kind, float* values, float* slopes, int64_t count) {
  for_each_slice(count, [=](Slice slice) HWY_ATTR {
    const Vector x = slice.load(values);
    Vector slope;
    const Vector share = kind == Activation::kGelu ? normal_share(x, slope) : tanh_share(x, slope);
    slice.store(hn::Mul(x, share), values);
    if (slopes) slice.store(hn::MulAdd(x, slope, share), slopes);
  });
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void gelu(Activation kind, float* values, float* slopes, int64_t count) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(gelu)(kind, values, slopes, count);
}

}  // namespace sentio::kernels
#endif
