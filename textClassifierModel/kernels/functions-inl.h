// Elementwise functions. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(SENTIO_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SENTIO_FUNCTIONS_INL_H
#undef SENTIO_FUNCTIONS_INL_H
#else
#define SENTIO_FUNCTIONS_INL_H
#endif

#include <cmath>
#include <numbers>

#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {

// 2 to the power x, within 2e-7, for x up to 127. Highway's is twice as slow, as it handles infinities.
HWY_INLINE Vector exp2(Vector x) {
  const Vector rounder = splat(0x1.8p23F + 127);  // a sum with it has the power's exponent in its last bits
  x = hn::Max(x, splat(-127));
  const Vector rounded = hn::Add(x, rounder);
  const Vector fraction = hn::Sub(x, hn::Sub(rounded, rounder));
  Vector sum = splat(1.32669896e-3F);
  // NOLINTNEXTLINE(modernize-use-std-numbers): a fitted term, which is near ln 2
  HWY_UNROLL(5) for (const float term : {9.67547904e-3F, 0.0555074273F, 0.240221214F, 0.693146949F, 1.00000007F}) {
    sum = hn::MulAdd(sum, fraction, splat(term));
  }
  const hn::RebindToUnsigned<Floats> words;
  return hn::Mul(sum, hn::BitCast(kFloats, hn::ShiftLeft<23>(hn::BitCast(words, rounded))));
}

HWY_INLINE Vector exp(Vector x) {
  return exp2(hn::Mul(x, splat(std::numbers::log2e_v<float>)));
}

HWY_INLINE Vector logistic(Vector x) {
  return hn::Div(splat(1), hn::Add(splat(1), exp(hn::Min(hn::Neg(x), splat(80)))));
}

// The absolute error is under 3e-7; near 0 the relative error is larger.
HWY_INLINE Vector tanh(Vector x) {
  return hn::MulSub(logistic(hn::Add(x, x)), splat(2), splat(1));
}

// The derivative of tanh, from its output.
HWY_INLINE Vector tanh_slope(Vector value) {
  return hn::NegMulAdd(value, value, splat(1));
}

inline constexpr float kInvSqrt2Pi = std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>;

// The normal CDF, by Abramowitz and Stegun's 26.2.17: within 7.5e-8.
HWY_INLINE Vector normal_cdf(Vector x, Vector& slope) {
  slope = hn::Mul(exp(hn::Mul(hn::Mul(x, x), splat(-0.5F))), splat(kInvSqrt2Pi));
  const Vector t = hn::Div(splat(1), hn::MulAdd(hn::Abs(x), splat(0.2316419F), splat(1)));
  Vector sum = splat(1.330274429F);
  HWY_UNROLL(4)
  for (const float term : {-1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F})
    sum = hn::MulAdd(sum, t, splat(term));
  const Vector tail = hn::Mul(hn::Mul(sum, t), slope);
  return hn::IfNegativeThenElse(x, tail, hn::Sub(splat(1), tail));
}

// (1 + tanh(u)) / 2 is the logistic function of 2u.
HWY_INLINE Vector tanh_cdf(Vector x, Vector& slope) {
  constexpr float kLinear = 4 * kInvSqrt2Pi;
  constexpr float kCubic = kLinear * 0.044715F;
  const Vector square = hn::Mul(x, x);
  const Vector twice = hn::Mul(x, hn::MulAdd(square, splat(kCubic), splat(kLinear)));
  const Vector cdf = logistic(twice);
  slope = hn::Mul(hn::NegMulAdd(cdf, cdf, cdf), hn::MulAdd(square, splat(3 * kCubic), splat(kLinear)));
  return cdf;
}

// GELU is x times the normal CDF, or its tanh approximation. One exponential gives both that and its slope.
HWY_INLINE Vector gelu_cdf(Activation kind, Vector x, Vector& slope) {
  return kind == Activation::kGelu ? normal_cdf(x, slope) : tanh_cdf(x, slope);
}

}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
