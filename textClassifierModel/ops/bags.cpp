// Reductions over rows: embedding bags and pooling.
#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

void for_each_chunk(const Bags& bags, int64_t width, const auto& work) {
  parallel_for(bags.offsets.size(0) - 1, kFloatsPerThread / width + 1, [&](int64_t begin, int64_t end) {
    work(kernels::Bags{bags.offsets.const_data_ptr<int64_t>() + begin, bags.rows.const_data_ptr<int64_t>(),
                       floats(bags.weights), end - begin, width},
         begin * width);
  });
}

struct SumBags : torch::autograd::Function<SumBags> {
  // `in_order` says that the entries are the table's rows, each once, so that their gradients are the table's.
  static Tensor forward(Context* context, const Tensor& table, const Bags& bags, bool in_order) {
    const Timed timed("sums of rows");
    context->save_for_backward({bags.offsets, bags.rows, bags.weights});
    context->saved_data = {{"rows", table.size(0)}, {"in_order", in_order}};
    auto out = table.new_empty({bags.offsets.size(0) - 1, table.size(1)});
    for_each_chunk(bags, table.size(1), [&](const kernels::Bags& chunk, int64_t start) {
      kernels::sum_bags(chunk, floats(table), floats(out) + start);
    });
    return out;
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const Timed timed("sums of rows, backward");
    const auto saved = context->get_saved_variables();
    const Bags bags{saved[0], saved[1], saved[2]};
    const auto out_grad = out_grads[0].contiguous();
    const int64_t width = out_grad.size(1);
    const auto entry_grads = out_grad.new_empty({bags.rows.size(0), width});
    for_each_chunk(bags, width, [&](const kernels::Bags& chunk, int64_t start) {
      kernels::sum_bags_backward(chunk, floats(out_grad) + start, floats(entry_grads));
    });
    if (context->saved_data["in_order"].toBool()) return {entry_grads, {}, {}};
    const int64_t rows = context->saved_data["rows"].toInt();
    return {at::_sparse_coo_tensor_unsafe(bags.rows.unsqueeze(0), entry_grads, {rows, width}), {}, {}};
  }
};

}  // namespace

Tensor take(const Tensor& x, const Tensor& rows) {
  return x.index_select(0, to_device_of(x, rows));
}

Tensor to_device_of(const Tensor& like, const Tensor& from_cpu) {
  if (like.is_cpu()) return from_cpu;
  const Tensor source = like.is_cuda() ? from_cpu.contiguous().pin_memory() : from_cpu;
  return source.to(like.device(), /*non_blocking=*/true);
}

Tensor sum_bags(const Tensor& table, const Bags& bags) {
  if (!has_kernels(table)) return reference::sum_bags(table, bags);
  return SumBags::apply(table.contiguous(), bags, /*in_order=*/false);
}

Tensor mean_pool(const Tensor& x, const Tensor& offsets) {
  if (!has_kernels(x)) return reference::mean_pool(x, offsets);
  const auto* starts = offsets.const_data_ptr<int64_t>();
  const Bags runs{offsets, at::arange(x.size(0)), x.new_empty({x.size(0)})};
  for (int64_t text = 0; text + 1 < offsets.size(0); ++text) {
    const int64_t length = starts[text + 1] - starts[text];
    std::fill_n(floats(runs.weights) + starts[text], length, 1 / static_cast<float>(length));
  }
  return SumBags::apply(x.contiguous(), runs, /*in_order=*/true);
}

Tensor max_pool(const Tensor& x, const Tensor& offsets) {
  if (!has_kernels(x)) return reference::max_pool(x, offsets);
  const Timed timed("max pooling");
  const auto rows = with_dense_rows(x);
  const auto* starts = offsets.const_data_ptr<int64_t>();
  const auto argmax = at::empty({offsets.size(0) - 1, x.size(1)}, at::kInt);
  for (int64_t text = 0; text < argmax.size(0); ++text) {
    kernels::find_greatest(matrix(rows), starts[text], starts[text + 1], x.size(1),
                           argmax.data_ptr<int32_t>() + text * x.size(1));
  }
  return rows.gather(0, argmax.to(at::kLong));
}

}  // namespace sentio::ops
