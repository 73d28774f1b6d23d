#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

kernels::Dropout mask_from(const Dropout& dropout, int64_t first_row) {
  kernels::Dropout mask{.site = dropout.site, .rate = static_cast<float>(dropout.rate)};
  if (dropout.row_seeds.defined())
    mask.row_seeds = static_cast<const uint32_t*>(dropout.row_seeds.data_ptr()) + first_row;
  return mask;
}

void save_dropout(Context* context, const Dropout& dropout) {
  context->saved_data = {{"seeds", dropout.row_seeds}, {"site", int64_t{dropout.site}}, {"rate", dropout.rate}};
}

Dropout saved_dropout(Context* context) {
  auto& saved = context->saved_data;
  return {saved["seeds"].toTensor(), static_cast<uint32_t>(saved["site"].toInt()), saved["rate"].toDouble()};
}

struct Drop : torch::autograd::Function<Drop> {
  static Tensor dropped(const Tensor& x, const Dropout& dropout) {
    const Timed timed("dropout");
    auto out = x.new_empty(x.sizes());
    kernels::drop(mask_from(dropout, 0), matrix(x), x.size(0), x.size(1), floats(out));
    return out;
  }

  static Tensor forward(Context* context, const Tensor& x, const Dropout& dropout) {
    save_dropout(context, dropout);
    return dropped(x, dropout);
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    return {dropped(with_dense_rows(out_grads[0]), saved_dropout(context)), {}};
  }
};

// What both passes need.
struct NormState {
  Tensor gain;
  Tensor normalized;
  Tensor inverse_deviation;
  Dropout dropout;

  int64_t chunk_count() const { return std::clamp<int64_t>(normalized.numel() / kFloatsPerThread, 1, free_threads()); }

  // Calls work(the chunk's rows, the index of their first float, the chunk's index), a chunk for each thread.
  void for_each_chunk(const auto& work) const {
    const int64_t count = chunk_count();
    parallel_each(count, [&](int64_t chunk) {
      const int64_t first = normalized.size(0) * chunk / count;
      const int64_t end = normalized.size(0) * (chunk + 1) / count;
      const int64_t start = first * gain.size(0);
      work(kernels::AddNorm{end - first, gain.size(0), mask_from(dropout, first), floats(gain),
                            floats(normalized) + start, floats(inverse_deviation) + first},
           start, chunk);
    });
  }

  Tensor apply(const Tensor& x, const Tensor& residual, const Tensor& bias, double epsilon, const Tensor& out) const {
    const Timed timed("add and norm");
    for_each_chunk([&](const kernels::AddNorm& rows, int64_t start, int64_t /*chunk*/) {
      kernels::add_norm(rows, matrix(x).from(start / rows.width, 0), floats(residual) + start, floats(bias), epsilon,
                        floats(out) + start);
    });
    return out;
  }
};

struct AddNorm : torch::autograd::Function<AddNorm> {
  static Tensor forward(Context* context, const Tensor& x, const Tensor& residual, const Tensor& gain,
                        const Tensor& bias, const Dropout& dropout, double epsilon) {
    const NormState state{gain, at::empty_like(residual), x.new_empty({x.size(0)}), dropout};
    context->save_for_backward({gain, state.normalized, state.inverse_deviation});
    save_dropout(context, dropout);
    return state.apply(x, residual, bias, epsilon, at::empty_like(residual));
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const Timed timed("add and norm, backward");
    const auto saved = context->get_saved_variables();
    const NormState state{saved[0], saved[1], saved[2], saved_dropout(context)};
    const auto out_grad = out_grads[0].contiguous();
    const auto x_grad = at::empty_like(out_grad);
    const auto residual_grad = at::empty_like(out_grad);
    const int64_t width = out_grad.size(1);
    const auto partial_sums = out_grad.new_zeros({state.chunk_count(), 2, width});  // gain and bias gradients
    state.for_each_chunk([&](const kernels::AddNorm& rows, int64_t start, int64_t chunk) {
      float* const sums = floats(partial_sums) + chunk * 2 * width;
      kernels::add_norm_backward(rows, floats(out_grad) + start, floats(x_grad) + start, floats(residual_grad) + start,
                                 sums, sums + width);
    });
    const auto sums = partial_sums.sum(0);
    return {x_grad, residual_grad, sums[0], sums[1], {}, {}};
  }
};

}  // namespace

Tensor dropout(const Tensor& x, const Dropout& dropout) {
  if (!has_kernels(x) || !dropout.row_seeds.defined()) return reference::dropout(x, dropout);
  return Drop::apply(with_dense_rows(x), dropout);
}

Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon) {
  if (!has_kernels(x)) return reference::add_norm(x, residual, norm, dropout, epsilon);
  if (at::GradMode::is_enabled()) {
    return AddNorm::apply(with_dense_rows(x), residual.contiguous(), norm.weight, norm.bias, dropout, epsilon);
  }
  const NormState state{norm.weight, x.new_empty(x.sizes()), x.new_empty({x.size(0)}), dropout};
  return state.apply(with_dense_rows(x), residual.contiguous(), norm.bias, epsilon, state.normalized);
}

}  // namespace sentio::ops
