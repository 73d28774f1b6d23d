#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/gelu.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include "textClassifierModel/kernels/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

void gelu(Activation kind, const float* inputs, float* out, float* slopes, int64_t count) {
  for_each_slice(count, [=](Slice slice) HWY_ATTR {
    const Vector x = slice.load(inputs);
    Vector slope;
    const Vector cdf = gelu_cdf(kind, x, slope);
    slice.store(hn::Mul(x, cdf), out);
    if (slopes) slice.store(hn::MulAdd(x, slope, cdf), slopes);
  });
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void gelu(Activation kind, const float* inputs, float* out, float* slopes, int64_t count) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(gelu)(kind, inputs, out, slopes, count);
}

}  // namespace sentio::kernels
#endif
