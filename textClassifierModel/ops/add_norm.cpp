#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

// What both passes need.
struct NormState {
  Tensor gain;
  Tensor normalized;
  Tensor inverse_deviation;
  Dropout dropout;

  int64_t shares() const { return std::clamp<int64_t>(normalized.numel() / kFloatsPerThread, 1, free_threads()); }

  // work(rows of one share, the index of their first float, the share)
  void for_each_share(const auto& work) const {
    const int64_t count = shares();
    parallel_each(count, [&](int64_t share) {
      const int64_t first = normalized.size(0) * share / count;
      const int64_t end = normalized.size(0) * (share + 1) / count;
      const int64_t start = first * gain.size(0);
      kernels::Dropout mask{.site = dropout.site, .rate = static_cast<float>(dropout.rate)};
      if (dropout.row_keys.defined()) mask.row_keys = static_cast<const uint32_t*>(dropout.row_keys.data_ptr()) + first;
      work(kernels::AddNorm{end - first, gain.size(0), mask, floats(gain), floats(normalized) + start,
                            floats(inverse_deviation) + first},
           start, share);
    });
  }
};

struct AddNorm : torch::autograd::Function<AddNorm> {
  static Tensor forward(Context* context, const Tensor& x, const Tensor& residual, const Tensor& gain,
                        const Tensor& bias, const Dropout& dropout, double epsilon) {
    const Timed timed("add and norm");
    const NormState state{gain, at::empty_like(x), x.new_empty({x.size(0)}), dropout};
    context->save_for_backward({gain, state.normalized, state.inverse_deviation, dropout.row_keys});
    context->saved_data = {{"site", int64_t{dropout.site}}, {"rate", dropout.rate}};
    auto out = at::empty_like(x);
    state.for_each_share([&](const kernels::AddNorm& rows, int64_t start, int64_t /*share*/) {
      kernels::add_norm(rows, floats(x) + start, floats(residual) + start, floats(bias), epsilon, floats(out) + start);
    });
    return out;
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const Timed timed("add and norm, backward");
    const auto saved = context->get_saved_variables();
    const auto site = static_cast<uint32_t>(context->saved_data["site"].toInt());
    const NormState state{saved[0], saved[1], saved[2], {saved[3], site, context->saved_data["rate"].toDouble()}};
    const auto out_grad = out_grads[0].contiguous();
    const auto x_grad = at::empty_like(out_grad);
    const auto residual_grad = at::empty_like(out_grad);
    const int64_t width = out_grad.size(1);
    const auto partial_sums = out_grad.new_zeros({state.shares(), 2, width});  // of the gain's and the bias's
    state.for_each_share([&](const kernels::AddNorm& rows, int64_t start, int64_t share) {
      float* const sums = floats(partial_sums) + share * 2 * width;
      kernels::add_norm_backward(rows, floats(out_grad) + start, floats(x_grad) + start, floats(residual_grad) + start,
                                 sums, sums + width);
    });
    const auto sums = partial_sums.sum(0);
    return {x_grad, residual_grad, sums[0], sums[1], {}, {}};
  }
};

}  // namespace

Tensor add_norm(const Tensor& x, const Tensor& residual, const Affine& norm, const Dropout& dropout, double epsilon) {
  if (!has_kernels(x)) return reference::add_norm(x, residual, norm, dropout, epsilon);
  return AddNorm::apply(x.contiguous(), residual.contiguous(), norm.weight, norm.bias, dropout, epsilon);
}

}  // namespace sentio::ops
