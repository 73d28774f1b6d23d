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
    const auto load_gate = [&](const float* gates, int gate) HWY_ATTR { return slice.load(gates + gate * step.width); };
    const auto sum = [&](int gate) HWY_ATTR { return hn::Add(load_gate(input, gate), load_gate(hidden, gate)); };
    const auto save_gate = [&](int gate, Vector value) HWY_ATTR {
      slice.store(value, step.gates + gate * step.width);
      return value;
    };
    const Vector before = slice.load(step.memory_before);
    const Vector first = save_gate(0, logistic(sum(0)));   // LSTM: input; GRU: reset
    const Vector second = save_gate(1, logistic(sum(1)));  // LSTM: forget; GRU: update
    if (step.cell == Cell::kLstm) {
      const Vector memory = hn::MulAdd(second, before, hn::Mul(first, save_gate(2, tanh(sum(2)))));
      slice.store(memory, step.memory);
      slice.store(hn::Mul(save_gate(3, logistic(sum(3))), tanh(memory)), out);
    } else {
      const Vector candidate =
          save_gate(2, tanh(hn::MulAdd(first, save_gate(3, load_gate(hidden, 2)), load_gate(input, 2))));
      const Vector memory = hn::MulAdd(second, hn::Sub(before, candidate), candidate);
      slice.store(memory, step.memory);
      slice.store(memory, out);
    }
  });
}

void step_cell_backward(const CellStep& step, const float* out_grad, float* memory_grad, float* input_grad,
                        float* hidden_grad) {
  for_each_slice(step.width, [&](Slice slice) HWY_ATTR {
    const auto gate = [&](int index) HWY_ATTR { return slice.load(step.gates + index * step.width); };
    const auto store_grad = [&](int index, Vector grad) HWY_ATTR {
      slice.store(grad, input_grad + index * step.width);
      slice.store(grad, hidden_grad + index * step.width);
    };
    const Vector before = slice.load(step.memory_before);
    const Vector grad = slice.load(out_grad);
    Vector state_grad = slice.load(memory_grad);
    if (step.cell == Cell::kLstm) {
      const Vector tanh_memory = tanh(slice.load(step.memory));
      state_grad = hn::MulAdd(hn::Mul(grad, gate(3)), tanh_slope(tanh_memory), state_grad);
      store_grad(0, hn::Mul(hn::Mul(state_grad, gate(2)), logistic_slope(gate(0))));
      store_grad(1, hn::Mul(hn::Mul(state_grad, before), logistic_slope(gate(1))));
      store_grad(2, hn::Mul(hn::Mul(state_grad, gate(0)), tanh_slope(gate(2))));
      store_grad(3, hn::Mul(hn::Mul(grad, tanh_memory), logistic_slope(gate(3))));
    } else {
      state_grad = hn::Add(state_grad, grad);
      const Vector candidate_grad = hn::Mul(hn::NegMulAdd(state_grad, gate(1), state_grad), tanh_slope(gate(2)));
      store_grad(0, hn::Mul(hn::Mul(candidate_grad, gate(3)), logistic_slope(gate(0))));
      store_grad(1, hn::Mul(hn::Mul(state_grad, hn::Sub(before, gate(2))), logistic_slope(gate(1))));
      slice.store(candidate_grad, input_grad + 2 * step.width);
      slice.store(hn::Mul(candidate_grad, gate(0)), hidden_grad + 2 * step.width);
    }
    slice.store(hn::Mul(state_grad, gate(1)), memory_grad);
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
