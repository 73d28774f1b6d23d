#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

// Threads take whole vectors of columns, or whole tiles of rows, on any instruction set.
constexpr int64_t kChunkSize = 48;

// Threads split the longer side of the result, so each sum is the same whatever their number.
void multiply_on_threads(const kernels::Product& whole) {
  const bool by_rows = whole.rows > whole.columns;
  const int64_t length = by_rows ? whole.rows : whole.columns;
  const int64_t work_per_chunk = kChunkSize * (by_rows ? whole.columns : whole.rows) * whole.depth / 32;
  const int64_t chunks = (length + kChunkSize - 1) / kChunkSize;
  parallel_for(chunks, kFloatsPerThread / (work_per_chunk + 1) + 1, [&](int64_t begin, int64_t end) {
    const int64_t row = by_rows ? begin * kChunkSize : 0;
    const int64_t column = by_rows ? 0 : begin * kChunkSize;
    kernels::Product part = whole;
    const int64_t part_length = std::min(end * kChunkSize, length) - begin * kChunkSize;
    if (by_rows) {
      part.rows = part_length;
    } else {
      part.columns = part_length;
    }
    part.a = whole.a.from(row, 0);
    part.b = whole.b.from(0, column);
    part.out += row * whole.out_stride + column;
    if (part.bias) part.bias += column;
    if (part.gate) part.gate += row * whole.out_stride + column;
    kernels::multiply(part);
  });
}

kernels::Product product(kernels::Matrix a, kernels::Matrix b, int64_t depth, NumberType type, const Tensor& out) {
  return {.a = a,
          .b = b,
          .out = floats(out),
          .out_stride = out.stride(0),
          .rows = out.size(0),
          .columns = out.size(1),
          .depth = depth,
          .type = type};
}

double flops(const Tensor& x, const Tensor& weight) {
  return 2.0 * static_cast<double>(x.size(0) * weight.numel());
}

Tensor project(const Tensor& x, const Affine& map, const Tensor& out, bool relu = false) {
  auto job = product(matrix(x), matrix(map.weight).transposed(), x.size(1), map.type, out);
  job.bias = floats(map.bias);
  job.relu = relu;
  multiply_on_threads(job);
  return out;
}

Tensor staggered_like(const Tensor& x) {
  return staggered(x.size(0), x.size(1), x);
}

// All three are laid out alike. `out` may be `x`, and `slopes` undefined.
void apply_gelu(Activation kind, const Tensor& x, const Tensor& out, const Tensor& slopes = {}) {
  parallel_for(x.size(0), kFloatsPerThread / x.size(1) + 1, [&](int64_t begin, int64_t end) {
    for (int64_t start = begin * x.stride(0); start < end * x.stride(0); start += x.stride(0)) {
      float* const row_slopes = slopes.defined() ? floats(slopes) + start : nullptr;
      kernels::gelu(kind, floats(x) + start, floats(out) + start, row_slopes, x.size(1));
    }
  });
}

struct LinearGrads {
  Tensor x;
  Tensor weight;
  Tensor bias;
};

// If `x` came out of an activation, the gradient passes back through that too. Its `gate` is then `x` itself for ReLU,
// and the slopes for GELU.
LinearGrads project_backward(const Tensor& grad, const Tensor& x, const Tensor& weight, NumberType type,
                             const Tensor& gate = {}) {
  const auto x_grad = gate.defined() ? staggered_like(x) : x.new_empty(x.sizes());
  const LinearGrads grads{x_grad, weight.new_empty(weight.sizes()), weight.new_empty({weight.size(0)})};
  multiply_on_threads(product(matrix(grad).transposed(), matrix(x), x.size(0), type, grads.weight));
  auto job = product(matrix(grad), matrix(weight), weight.size(0), type, grads.x);
  if (gate.defined()) {
    job.gate = floats(gate);
    job.gate_scales = job.gate != floats(x);
  }
  multiply_on_threads(job);
  parallel_for(grad.size(1), kFloatsPerThread / (grad.size(0) + 1) + 1, [&](int64_t begin, int64_t end) {
    kernels::sum_columns(matrix(grad).from(0, begin), grad.size(0), end - begin, floats(grads.bias) + begin);
  });
  return grads;
}

struct Linear : torch::autograd::Function<Linear> {
  static Tensor forward(Context* context, const Tensor& x, const Tensor& weight, const Tensor& bias, NumberType type) {
    const Timed timed("linear", flops(x, weight));
    context->save_for_backward({x, weight});
    save_type(context, type);
    return project(x, {weight, bias, {}, type}, x.new_empty({x.size(0), weight.size(0)}));
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const auto saved = context->get_saved_variables();
    const Timed timed("linear, backward", 2 * flops(saved[0], saved[1]));
    const auto grads = project_backward(with_dense_rows(out_grads[0]), saved[0], saved[1], saved_type(context));
    return {grads.x, grads.weight, grads.bias, {}};
  }
};

// Of the wide inner layer it keeps one tensor: ReLU's outputs, or GELU's inputs, from which the backward pass computes
// the outputs and the slopes.
struct FeedForward : torch::autograd::Function<FeedForward> {
  static Tensor forward(Context* context, const Tensor& x, const Tensor& up, const Tensor& up_bias, const Tensor& down,
                        const Tensor& down_bias, Activation activation, NumberType type, bool with_gradients) {
    const Timed timed("feed-forward", 2 * flops(x, up));
    const bool relu = activation == Activation::kRelu;
    const auto kept = project(x, {up, up_bias, {}, type}, staggered(x.size(0), up.size(0), x), relu);
    context->save_for_backward({x, up, kept, down});
    context->saved_data["activation"] = static_cast<int64_t>(activation);
    save_type(context, type);
    const Tensor inner = with_gradients && !relu ? staggered_like(kept) : kept;
    if (!relu) apply_gelu(activation, kept, inner);
    return project(inner, {down, down_bias, {}, type}, x.new_empty({x.size(0), down.size(0)}));
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const auto saved = context->get_saved_variables();
    const Timed timed("feed-forward, backward", 4 * flops(saved[0], saved[1]));
    const auto activation = static_cast<Activation>(context->saved_data["activation"].toInt());
    const NumberType type = saved_type(context);
    Tensor inner = saved[2];
    Tensor gate = inner;
    if (activation != Activation::kRelu) {
      inner = staggered_like(saved[2]);
      gate = staggered_like(saved[2]);
      apply_gelu(activation, saved[2], inner, gate);
    }
    const auto down = project_backward(with_dense_rows(out_grads[0]), inner, saved[3], type, gate);
    const auto up = project_backward(down.x, saved[0], saved[1], type);
    return {up.x, up.weight, up.bias, down.weight, down.bias, {}, {}, {}};
  }
};

}  // namespace

Tensor linear(const Tensor& x, const Affine& map) {
  if (map.packed) return packed_linear(x, map);
  if (!has_kernels(x)) return reference::linear(x, map);
  return Linear::apply(with_dense_rows(x), map.weight, map.bias, map.type);
}

Tensor feed_forward(const Tensor& x, const Affine& up, const Affine& down, Activation activation) {
  if (up.packed) return packed_linear(packed_linear(x, up, activation), down);
  if (!has_kernels(x)) return reference::feed_forward(x, up, down, activation);
  return FeedForward::apply(with_dense_rows(x), up.weight, up.bias, down.weight, down.bias, activation, up.type,
                            at::GradMode::is_enabled());
}

}  // namespace sentio::ops
