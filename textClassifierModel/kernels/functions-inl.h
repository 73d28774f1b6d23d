// Functions of each lane. Highway includes this once for each instruction set, hence the unusual guard.
#if defined(SENTIO_FUNCTIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SENTIO_FUNCTIONS_INL_H
#undef SENTIO_FUNCTIONS_INL_H
#else
#define SENTIO_FUNCTIONS_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {

HWY_INLINE Vector exp(Vector x) {
  return hn::Exp(kFloats, x);
}

HWY_INLINE Vector logistic(Vector x) {
  return hn::Div(splat(1), hn::Add(splat(1), exp(hn::Min(hn::Neg(x), splat(80)))));
}

// Within 2e-7, which near 0 is not to the last digit.
HWY_INLINE Vector tanh(Vector x) {
  return hn::MulSub(logistic(hn::Add(x, x)), splat(2), splat(1));
}

// From tanh's value.
HWY_INLINE Vector tanh_slope(Vector value) {
  return hn::NegMulAdd(value, value, splat(1));
}

}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
