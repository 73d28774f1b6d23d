// The gates of an LSTM and a GRU, in PyTorch's order, for one token.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "textClassifierModel/kernels/cells.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include "textClassifierModel/kernels/functions-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sentio::kernels::HWY_NAMESPACE {
namespace {

HWY_INLINE Vector logistic_slope(Vector value) {
  return hn::NegMulAdd(value, value, value);
}

void step_cell(const CellStep& step, const float* input, const float* hidden, float* out) {
  for_each_slice(step.width, [&](Slice slice) HWY_ATTR {
    const auto of = [&](const float* gates, int gate) HWY_ATTR { return slice.load(gates + gate * step.width); };
    const auto sum = [&](int gate) HWY_ATTR { return hn::Add(of(input, gate), of(hidden, gate)); };
    const auto keep = [&](int gate, Vector value) HWY_ATTR {
      slice.store(value, step.gates + gate * step.width);
      return value;
    };
    const Vector before = slice.load(step.memory_before);
    const Vector first = keep(0, logistic(sum(0)));   // LSTM: input; GRU: reset
    const Vector second = keep(1, logistic(sum(1)));  // LSTM: forget; GRU: update
    if (step.cell == Cell::kLstm) {
      const Vector memory = hn::MulAdd(second, before, hn::Mul(first, keep(2, tanh(sum(2)))));
      slice.store(memory, step.memory);
      slice.store(hn::Mul(keep(3, logistic(sum(3))), tanh(memory)), out);
    } else {
      const Vector fresh = keep(2, tanh(hn::MulAdd(first, keep(3, of(hidden, 2)), of(input, 2))));
      const Vector memory = hn::MulAdd(second, hn::Sub(before, fresh), fresh);
      slice.store(memory, step.memory);
      slice.store(memory, out);
    }
  });
}

void step_cell_backward(const CellStep& step, const float* out_grad, float* memory_grad, float* input_grad,
                        float* hidden_grad) {
  for_each_slice(step.width, [&](Slice slice) HWY_ATTR {
    const auto gate = [&](int index) HWY_ATTR { return slice.load(step.gates + index * step.width); };
    const auto give = [&](int index, Vector grad) HWY_ATTR {
      slice.store(grad, input_grad + index * step.width);
      slice.store(grad, hidden_grad + index * step.width);
    };
    const Vector before = slice.load(step.memory_before);
    const Vector grad = slice.load(out_grad);
    Vector carried = slice.load(memory_grad);
    if (step.cell == Cell::kLstm) {
      const Vector squashed = tanh(slice.load(step.memory));
      carried = hn::MulAdd(hn::Mul(grad, gate(3)), tanh_slope(squashed), carried);
      give(0, hn::Mul(hn::Mul(carried, gate(2)), logistic_slope(gate(0))));
      give(1, hn::Mul(hn::Mul(carried, before), logistic_slope(gate(1))));
      give(2, hn::Mul(hn::Mul(carried, gate(0)), tanh_slope(gate(2))));
      give(3, hn::Mul(hn::Mul(grad, squashed), logistic_slope(gate(3))));
    } else {
      carried = hn::Add(carried, grad);
      const Vector fresh = hn::Mul(hn::NegMulAdd(carried, gate(1), carried), tanh_slope(gate(2)));
      give(0, hn::Mul(hn::Mul(fresh, gate(3)), logistic_slope(gate(0))));
      give(1, hn::Mul(hn::Mul(carried, hn::Sub(before, gate(2))), logistic_slope(gate(1))));
      slice.store(fresh, input_grad + 2 * step.width);
      slice.store(hn::Mul(fresh, gate(0)), hidden_grad + 2 * step.width);
    }
    slice.store(hn::Mul(carried, gate(1)), memory_grad);
  });
}

}  // namespace
}  // namespace sentio::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio::kernels {

void step_cell(const CellStep& step, const float* input, const float* hidden, float* out) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(step_cell)(step, input, hidden, out);
}

void step_cell_backward(const CellStep& step, const float* out_grad, float* memory_grad, float* input_grad,
                        float* hidden_grad) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(step_cell_backward)(step, out_grad, memory_grad, input_grad, hidden_grad);
}

}  // namespace sentio::kernels
#endif
