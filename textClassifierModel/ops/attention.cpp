#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

// One head of one text, and where its results start in tensors shaped as the queries and as the keys.
struct HeadTask {
  kernels::Attention head;
  int64_t query_start;
  int64_t key_start;
};

void for_each_head(const Tensors& inputs, const AttentionLayout& layout, std::string_view name, double products,
                   const auto& work) {
  const auto* query_offsets = layout.query_offsets.const_data_ptr<int64_t>();
  const auto* key_offsets = layout.key_offsets.const_data_ptr<int64_t>();
  const int64_t texts = layout.query_offsets.size(0) - 1;
  const int64_t stride = inputs[0].size(1);
  const int64_t width = stride / layout.heads;
  const std::array views{matrix(inputs[0]), matrix(inputs[1]), matrix(inputs[2])};
  const auto count = [](const int64_t* offsets, int64_t text) { return offsets[text + 1] - offsets[text]; };

  int64_t pairs = 0;
  for (int64_t text = 0; text < texts; ++text) pairs += count(query_offsets, text) * count(key_offsets, text);
  const Timed timed(name, 2 * products * static_cast<double>(pairs * stride));

  // Every thread takes the same heads of each text, so the shares are equal however the lengths vary.
  const int64_t threads = pairs * layout.heads < kFloatsPerThread ? 1 : free_threads();
  parallel_each(threads, [&](int64_t thread) {
    for (int64_t task = thread; task < texts * layout.heads; task += threads) {
      const int64_t text = task / layout.heads;
      const int64_t column = task % layout.heads * width;
      const int64_t query = query_offsets[text];
      const int64_t key = key_offsets[text];
      work(HeadTask{{views[0].from(query, column), views[1].from(key, column), views[2].from(key, column),
                     count(query_offsets, text), count(key_offsets, text), width, layout.causal, stride},
                    query * stride + column,
                    key * stride + column});
    }
  });
}

struct Attention : torch::autograd::Function<Attention> {
  static Tensor forward(Context* context, const Tensor& queries, const Tensor& keys, const Tensor& values,
                        const AttentionLayout& layout) {
    context->save_for_backward({queries, keys, values, layout.query_offsets, layout.key_offsets});
    context->saved_data = {{"heads", layout.heads}, {"causal", layout.causal}};
    auto out = queries.new_empty(queries.sizes());
    for_each_head({queries, keys, values}, layout, "attention", 2,
                  [out = floats(out)](const HeadTask& task) { kernels::attend(task.head, out + task.query_start); });
    return out;
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const auto saved = context->get_saved_variables();
    const AttentionLayout layout{saved[3], saved[4], context->saved_data["heads"].toInt(),
                                 context->saved_data["causal"].toBool()};
    const auto out_grad = out_grads[0].contiguous();
    Tensors grads(4);
    for (int i = 0; i < 3; ++i) grads[i] = saved[i].new_empty(saved[i].sizes());
    const std::array into{floats(grads[0]), floats(grads[1]), floats(grads[2])};
    for_each_head(saved, layout, "attention, backward", 4, [&, from = floats(out_grad)](const HeadTask& task) {
      kernels::attend_backward(task.head, {from + task.query_start, task.head.out_stride}, into[0] + task.query_start,
                               into[1] + task.key_start, into[2] + task.key_start);
    });
    return grads;
  }
};

}  // namespace

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  if (!has_kernels(queries)) return reference::attention(queries, keys, values, layout);
  return Attention::apply(with_dense_rows(queries), with_dense_rows(keys), with_dense_rows(values), layout);
}

}  // namespace sentio::ops
