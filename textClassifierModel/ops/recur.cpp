// All the texts take each step together, so that a step is one matrix product.
#include <numeric>

#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

// The tokens in the order of their steps. The longest texts come first in each, so those that continue keep their rows.
struct Steps {
  explicit Steps(const Recurrence& recurrence) {
    const auto* offsets = recurrence.offsets.const_data_ptr<int64_t>();
    const auto length = [&](int64_t text) { return offsets[text + 1] - offsets[text]; };
    std::vector<int64_t> texts(recurrence.offsets.size(0) - 1);
    std::ranges::iota(texts, 0);
    std::ranges::stable_sort(texts, std::greater(), length);
    // State 0 to texts - 1 is the zeros that each text starts from, and a token's state follows those.
    starts = {0, std::ssize(texts)};
    for (int64_t step = 0; !texts.empty() && step < length(texts[0]); ++step) {
      while (length(texts.back()) <= step) texts.pop_back();
      for (int64_t place = 0; place < std::ssize(texts); ++place) {
        const int64_t text = texts[place];
        tokens.push_back(recurrence.backwards ? offsets[text + 1] - 1 - step : offsets[text] + step);
        previous_states.push_back(starts[step] + place);
      }
      starts.push_back(starts.back() + std::ssize(texts));
    }
  }

  int64_t count() const { return std::ssize(starts) - 2; }
  int64_t texts() const { return starts[1]; }
  int64_t first(int64_t step) const { return starts[step + 1] - texts(); }  // in `tokens`
  int64_t rows(int64_t step) const { return starts[step + 2] - starts[step + 1]; }

  std::vector<int64_t> starts;           // of each step's states, after the zeros'
  std::vector<int64_t> tokens;           // each one's row in the batch
  std::vector<int64_t> previous_states;  // the index of each one's previous state
};

kernels::CellStep cell_step(Cell cell, const Steps& steps, int64_t index, const Tensor& gates, const Tensor& memories) {
  const int64_t width = memories.size(1);
  return {cell, width, floats(memories) + steps.previous_states[index] * width,
          floats(memories) + (steps.texts() + index) * width, floats(gates) + index * 4 * width};
}

struct Recur : torch::autograd::Function<Recur> {
  static Tensor forward(Context* context, const Tensor& inputs, const Tensor& weight, const Tensor& bias,
                        const Recurrence& recurrence) {
    const Timed timed("recurrence", 2.0 * static_cast<double>(inputs.size(0) * weight.numel()));
    const Steps steps(recurrence);
    const int64_t width = weight.size(1);
    const int64_t gate_width = weight.size(0);
    const auto states = inputs.new_zeros({steps.starts.back(), width});
    const auto memories = at::zeros_like(states);
    const auto gates = inputs.new_empty({inputs.size(0), 4 * width});
    const auto hidden = inputs.new_empty({steps.texts(), gate_width});
    const auto weight_transposed = weight.t().contiguous();
    auto out = inputs.new_empty({inputs.size(0), width});
    for (int64_t step = 0; step < steps.count(); ++step) {
      kernels::multiply({matrix(states).from(steps.starts[step], 0), matrix(weight_transposed), floats(hidden),
                         gate_width, steps.rows(step), gate_width, width, floats(bias)});
      for (int64_t row = 0, index = steps.first(step); row < steps.rows(step); ++row, ++index) {
        float* const state = floats(states) + (steps.texts() + index) * width;
        kernels::step_cell(cell_step(recurrence.cell, steps, index, gates, memories),
                           matrix(inputs).from(steps.tokens[index], 0).data, floats(hidden) + row * gate_width, state);
        std::copy_n(state, width, floats(out) + steps.tokens[index] * width);
      }
    }
    context->save_for_backward({weight, states, memories, gates, recurrence.offsets});
    context->saved_data = {{"cell", static_cast<int64_t>(recurrence.cell)}, {"backwards", recurrence.backwards}};
    return out;
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const auto saved = context->get_saved_variables();
    const auto& weight = saved[0];
    const auto cell = static_cast<Cell>(context->saved_data["cell"].toInt());
    const Steps steps({cell, saved[4], context->saved_data["backwards"].toBool()});
    const auto out_grad = with_dense_rows(out_grads[0]);
    const Timed timed("recurrence, backward", 4.0 * static_cast<double>(out_grad.size(0) * weight.numel()));
    const int64_t width = weight.size(1);
    const int64_t gate_width = weight.size(0);
    const auto input_grads = weight.new_empty({out_grad.size(0), gate_width});
    const auto hidden_grads = at::empty_like(input_grads);  // in the order of the steps
    const auto state_grads = weight.new_zeros({steps.texts(), width});
    const auto memory_grads = at::zeros_like(state_grads);
    for (int64_t step = steps.count() - 1; step >= 0; --step) {
      for (int64_t row = 0, index = steps.first(step); row < steps.rows(step); ++row, ++index) {
        float* const state_grad = floats(state_grads) + row * width;
        kernels::add_to(state_grad, matrix(out_grad).from(steps.tokens[index], 0).data, width);
        kernels::step_cell_backward(
            cell_step(cell, steps, index, saved[3], saved[2]), state_grad, floats(memory_grads) + row * width,
            floats(input_grads) + steps.tokens[index] * gate_width, floats(hidden_grads) + index * gate_width);
      }
      kernels::multiply({matrix(hidden_grads).from(steps.first(step), 0), matrix(weight), floats(state_grads), width,
                         steps.rows(step), width, gate_width});
    }
    const auto previous_states = saved[1].index_select(0, at::tensor(steps.previous_states));
    const auto weight_grad = at::empty_like(weight);
    kernels::multiply({matrix(hidden_grads).transposed(), matrix(previous_states), floats(weight_grad), width,
                       gate_width, width, previous_states.size(0)});
    return {input_grads, weight_grad, hidden_grads.sum(0), {}};
  }
};

}  // namespace

CellState step_cell(Cell cell, const Tensor& from_input, const Tensor& from_state, const CellState& last) {
  const auto x = from_input.chunk(kernels::gates_of(cell), -1);
  const auto h = from_state.chunk(kernels::gates_of(cell), -1);
  const auto gate = [&](int index) { return (x[index] + h[index]).sigmoid(); };
  if (cell == Cell::kGru) return {(x[2] + gate(0) * h[2]).tanh().lerp(last.state, gate(1))};
  const auto memory = gate(1) * last.memory + gate(0) * (x[2] + h[2]).tanh();
  return {gate(3) * memory.tanh(), memory};
}

Tensor recur(const Tensor& inputs, const Affine& hidden, const Recurrence& recurrence) {
  if (!has_kernels(inputs)) return reference::recur(inputs, hidden, recurrence);
  return Recur::apply(with_dense_rows(inputs), hidden.weight, hidden.bias, recurrence);
}

}  // namespace sentio::ops
