// Single passes over rows: sums of all kinds, and the optimizer's update.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/rows.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include "textClassifierModel/kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

void sum_bags(const Bags& bags, const float* table, float* out) {
  for (int64_t bag = 0; bag < bags.count; ++bag, out += bags.width) {
    for_each_slice(bags.width, [&](Slice slice) HWY_ATTR {
      Vector sum = hn::Zero(kFloats);
      for (int64_t entry = bags.offsets[bag]; entry < bags.offsets[bag + 1]; ++entry) {
        sum = hn::MulAdd(splat(bags.weights[entry]), slice.load(table + bags.rows[entry] * bags.width), sum);
      }
      slice.store(sum, out);
    });
  }
}

void sum_bags_backward(const Bags& bags, const float* out_grad, float* entry_grads) {
  for (int64_t bag = 0; bag < bags.count; ++bag, out_grad += bags.width) {
    for (int64_t entry = bags.offsets[bag]; entry < bags.offsets[bag + 1]; ++entry) {
      for_each_slice(bags.width, [&](Slice slice) HWY_ATTR {
        slice.store(hn::Mul(splat(bags.weights[entry]), slice.load(out_grad)), entry_grads + entry * bags.width);
      });
    }
  }
}

void add_to(float* sum, const float* values, int64_t count) {
  for_each_slice(count, [&](Slice slice) HWY_ATTR { slice.store(hn::Add(slice.load(sum), slice.load(values)), sum); });
}

void sum_columns(Matrix matrix, int64_t rows, int64_t columns, float* out) {
  std::fill_n(out, columns, 0.0F);
  for (int64_t row = 0; row < rows; ++row) add_to(out, matrix.from(row, 0).data, columns);
}

void find_greatest(Matrix matrix, int64_t begin, int64_t end, int64_t columns, int32_t* out) {
  const hn::RebindToSigned<Floats> ints;
  for_each_slice(columns, [&](Slice slice) HWY_ATTR {
    Vector greatest = slice.load(matrix.from(begin, 0).data);
    auto argmax = hn::Set(ints, begin);
    for (int64_t row = begin + 1; row < end; ++row) {
      const Vector values = slice.load(matrix.from(row, 0).data);
      argmax = hn::IfThenElse(hn::RebindMask(ints, hn::Gt(values, greatest)), hn::Set(ints, row), argmax);
      greatest = hn::Max(greatest, values);
    }
    hn::StoreN(argmax, ints, out + slice.start, slice.count);
  });
}

float sum_of_squares(const float* values, int64_t count) {
  Vector sums = hn::Zero(kFloats);
  for_each_slice(count, [&](Slice slice) HWY_ATTR { sums = hn::MulAdd(slice.load(values), slice.load(values), sums); });
  return hn::ReduceSum(kFloats, sums);
}

void adam(const AdamStep& step, const float* grad, float* first_moment, float* second_moment, float* weights,
          int64_t count) {
  for_each_slice(count, [=](Slice slice) HWY_ATTR {
    const Vector g =
        hn::MulAdd(slice.load(grad), splat(step.grad_scale), hn::Mul(slice.load(weights), splat(step.l2_slope)));
    const Vector square = hn::Mul(g, g);
    const Vector m = hn::MulAdd(hn::Sub(slice.load(first_moment), g), splat(step.beta1), g);
    const Vector v = hn::MulAdd(hn::Sub(slice.load(second_moment), square), splat(step.beta2), square);
    const Vector direction = hn::Div(m, hn::Add(hn::Sqrt(v), splat(step.epsilon)));
    const Vector decayed = hn::Mul(slice.load(weights), splat(step.shrink));
    slice.store(m, first_moment);
    slice.store(v, second_moment);
    slice.store(hn::NegMulAdd(direction, splat(step.step_size), decayed), weights);
  });
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void sum_bags(const Bags& bags, const float* table, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sum_bags)(bags, table, out);
}

void sum_bags_backward(const Bags& bags, const float* out_grad, float* entry_grads) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sum_bags_backward)(bags, out_grad, entry_grads);
}

void add_to(float* sum, const float* values, int64_t count) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_to)(sum, values, count);
}

void sum_columns(Matrix matrix, int64_t rows, int64_t columns, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(sum_columns)(matrix, rows, columns, out);
}

void find_greatest(Matrix matrix, int64_t begin, int64_t end, int64_t columns, int32_t* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(find_greatest)(matrix, begin, end, columns, out);
}

float sum_of_squares(const float* values, int64_t count) {
  HWY_EXPORT_T(Table, sum_of_squares);
  return HWY_DYNAMIC_DISPATCH_T(Table)(values, count);
}

void adam(const AdamStep& step, const float* grad, float* first_moment, float* second_moment, float* weights,
          int64_t count) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(adam)(step, grad, first_moment, second_moment, weights, count);
}

}  // namespace sentio::kernels
#endif
