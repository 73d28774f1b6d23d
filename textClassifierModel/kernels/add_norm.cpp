// Dropout, the residual sum and layer norm in one pass over each row.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/add_norm.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <cmath>

#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

// The dropout of one row.
class RowDropout {
 public:
  RowDropout(const Dropout& dropout, int64_t row)
      : seed_(dropout.row_seeds ? dropout.row_seeds[row] ^ dropout.site : 0),
        threshold_(dropout.row_seeds ? dropout.threshold() : 0),
        scale_(1 / (1 - dropout.rate)) {}

  HWY_INLINE Vector operator()(Vector values, Slice slice) const {
    if (threshold_ == 0) return values;
    const hn::RebindToUnsigned<Floats> words;
    auto hash = hn::MulAdd(hn::Iota(words, slice.start), hn::Set(words, Dropout::kStep), hn::Set(words, seed_));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), hn::Set(words, Dropout::kFirstFactor));
    hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<15>(hash)), hn::Set(words, Dropout::kSecondFactor));
    const auto dropped = hn::RebindMask(kFloats, hn::Lt(hash, hn::Set(words, threshold_)));
    return hn::IfThenZeroElse(dropped, hn::Mul(values, splat(scale_)));
  }

 private:
  uint32_t seed_;
  uint32_t threshold_;
  float scale_;
};

HWY_INLINE float mean_of(Vector sums, int64_t count) {
  return hn::ReduceSum(kFloats, sums) / static_cast<float>(count);
}

void drop(const Dropout& dropout, Matrix x, int64_t rows, int64_t width, float* out) {
  for (int64_t row = 0; row < rows; ++row, out += width) {
    const RowDropout mask(dropout, row);
    for_each_slice(width,
                   [&](Slice slice) HWY_ATTR { slice.store(mask(slice.load(x.from(row, 0).data), slice), out); });
  }
}

void add_norm(const AddNorm& norm, Matrix x, const float* residual, const float* bias, float epsilon, float* out) {
  const int64_t width = norm.width;
  for (int64_t row = 0; row < norm.rows; ++row, residual += width, out += width) {
    float* const saved = norm.normalized + row * width;
    const RowDropout drop(norm.dropout, row);
    Vector total = hn::Zero(kFloats);
    for_each_slice(width, [&](Slice slice) HWY_ATTR {
      const Vector sum = hn::Add(slice.load(residual), drop(slice.load(x.from(row, 0).data), slice));
      slice.store(sum, saved);
      total = hn::Add(total, sum);
    });
    const Vector mean = splat(mean_of(total, width));
    Vector squares = hn::Zero(kFloats);
    for_each_slice(width, [&](Slice slice) HWY_ATTR {
      const Vector centred = hn::IfThenElseZero(hn::FirstN(kFloats, slice.count), hn::Sub(slice.load(saved), mean));
      squares = hn::MulAdd(centred, centred, squares);
    });
    norm.inverse_deviation[row] = 1 / std::sqrt(mean_of(squares, width) + epsilon);
    const Vector inverse = splat(norm.inverse_deviation[row]);
    for_each_slice(width, [&](Slice slice) HWY_ATTR {
      const Vector normalized = hn::Mul(hn::Sub(slice.load(saved), mean), inverse);
      slice.store(normalized, saved);
      slice.store(hn::MulAdd(normalized, slice.load(norm.gain), slice.load(bias)), out);
    });
  }
}

void add_norm_backward(const AddNorm& norm, const float* out_grad, float* x_grad, float* residual_grad,
                       float* gain_grad, float* bias_grad) {
  const int64_t width = norm.width;
  for (int64_t row = 0; row < norm.rows; ++row, out_grad += width, x_grad += width, residual_grad += width) {
    const float* const saved = norm.normalized + row * width;
    Vector total = hn::Zero(kFloats);
    Vector dot = hn::Zero(kFloats);
    for_each_slice(width, [&](Slice slice) HWY_ATTR {
      const Vector grad = slice.load(out_grad);
      const Vector scaled = hn::Mul(grad, slice.load(norm.gain));
      total = hn::Add(total, scaled);
      dot = hn::MulAdd(scaled, slice.load(saved), dot);
      slice.store(hn::MulAdd(grad, slice.load(saved), slice.load(gain_grad)), gain_grad);
      slice.store(hn::Add(grad, slice.load(bias_grad)), bias_grad);
    });
    const Vector mean = splat(mean_of(total, width));
    const Vector slope = splat(mean_of(dot, width));
    const Vector inverse = splat(norm.inverse_deviation[row]);
    const RowDropout drop(norm.dropout, row);
    for_each_slice(width, [&](Slice slice) HWY_ATTR {
      const Vector centred = hn::MulSub(slice.load(out_grad), slice.load(norm.gain), mean);
      const Vector grad = hn::Mul(hn::NegMulAdd(slice.load(saved), slope, centred), inverse);
      slice.store(grad, residual_grad);
      slice.store(drop(grad, slice), x_grad);
    });
  }
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void drop(const Dropout& dropout, Matrix x, int64_t rows, int64_t width, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(drop)(dropout, x, rows, width, out);
}

void add_norm(const AddNorm& norm, Matrix x, const float* residual, const float* bias, float epsilon, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_norm)(norm, x, residual, bias, epsilon, out);
}

void add_norm_backward(const AddNorm& norm, const float* out_grad, float* x_grad, float* residual_grad,
                       float* gain_grad, float* bias_grad) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_norm_backward)(norm, out_grad, x_grad, residual_grad, gain_grad, bias_grad);
}

}  // namespace sentio::kernels
#endif
