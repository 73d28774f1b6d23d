#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

thread_local AttentionRecord* current_record = nullptr;

// One head of one text.
struct HeadTask {
  kernels::Attention head;
  int64_t query;  // first query · heads + head: where its results start, in head widths
  int64_t key;    // likewise
  int64_t thread;
};

// `inputs` are the queries, keys, values and gains.
void for_each_head(const Tensors& inputs, const AttentionLayout& layout, std::string_view name, double products,
                   const auto& work) {
  const auto* query_offsets = layout.query_offsets.const_data_ptr<int64_t>();
  const auto* key_offsets = layout.key_offsets.const_data_ptr<int64_t>();
  const int64_t texts = layout.query_offsets.size(0) - 1;
  const int64_t width = inputs[0].size(1) / layout.heads;
  const int64_t value_width = inputs[2].size(1) / layout.heads;
  const std::array views{matrix(inputs[0]), matrix(inputs[1]), matrix(inputs[2])};
  const float* gains = inputs[3].numel() > 0 ? floats(inputs[3]) : nullptr;
  const auto count = [](const int64_t* offsets, int64_t text) { return offsets[text + 1] - offsets[text]; };

  int64_t pairs = 0;
  for (int64_t text = 0; text < texts; ++text) pairs += count(query_offsets, text) * count(key_offsets, text);
  const Timed timed(name, products * static_cast<double>(pairs * layout.heads * (width + value_width)));

  // Every thread takes the same heads of each text, so the load is balanced however the lengths vary.
  const int64_t threads = pairs * layout.heads * width < 4 * kFloatsPerThread ? 1 : free_threads();
  parallel_each(threads, [&](int64_t thread) {
    for (int64_t task = thread; task < texts * layout.heads; task += threads) {
      const int64_t text = task / layout.heads;
      const int64_t head = task % layout.heads;
      const int64_t query = query_offsets[text];
      const int64_t key = key_offsets[text];
      work(HeadTask{{views[0].from(query, head * width), views[1].from(key, head * width),
                     views[2].from(key, head * value_width), gains, count(query_offsets, text),
                     count(key_offsets, text), width, value_width, layout.causal, layout.heads, layout.type},
                    query * layout.heads + head,
                    key * layout.heads + head,
                    thread});
    }
  });
}

Tensor attend(const Tensors& inputs, const AttentionLayout& layout) {
  auto out = inputs[0].new_empty({inputs[0].size(0), inputs[2].size(1)});
  for_each_head(inputs, layout, "attention", 2, [out = floats(out)](const HeadTask& task) {
    kernels::attend(task.head, out + task.query * task.head.value_width);
  });
  return out;
}

struct Attention : torch::autograd::Function<Attention> {
  // `gains` is empty for dot products.
  static Tensor forward(Context* context, const Tensor& queries, const Tensor& keys, const Tensor& values,
                        const Tensor& gains, const AttentionLayout& layout) {
    context->save_for_backward({queries, keys, values, gains, layout.query_offsets, layout.key_offsets});
    context->saved_data = {{"heads", layout.heads}, {"causal", layout.causal}};
    save_type(context, layout.type);
    return attend({queries, keys, values, gains}, layout);
  }

  static Tensors backward(Context* context, const Tensors& out_grads) {
    const auto saved = context->get_saved_variables();
    const AttentionLayout layout{saved[4], saved[5], context->saved_data["heads"].toInt(),
                                 context->saved_data["causal"].toBool(), saved_type(context)};
    const auto out_grad = out_grads[0].contiguous();
    Tensors grads(5);
    for (int i = 0; i < 3; ++i) grads[i] = saved[i].new_empty(saved[i].sizes());
    const auto gain_sums = out_grad.new_zeros({free_threads(), saved[3].numel()});
    const kernels::AttentionGrads into{floats(grads[0]), floats(grads[1]), floats(grads[2]), floats(gain_sums)};
    for_each_head(saved, layout, "attention, backward", 4, [&, from = floats(out_grad)](const HeadTask& task) {
      const auto& [head, query, key, thread] = task;
      kernels::attend_backward(
          head, {from + query * head.value_width, head.heads * head.value_width},
          {into.queries + query * head.width, into.keys + key * head.width, into.values + key * head.value_width,
           head.gains ? into.gains + thread * head.width : nullptr});
    });
    grads[3] = gain_sums.sum(0);
    return grads;
  }
};

}  // namespace

AttentionRecord::AttentionRecord() {
  current_record = this;
}

AttentionRecord::~AttentionRecord() {
  current_record = nullptr;
}

Tensor additive_attention(const Tensor& queries, const Tensor& keys, const Tensor& gains, const Tensor& values,
                          const AttentionLayout& layout) {
  if (current_record) {
    current_record->weights.push_back(reference::attention_weights(queries, keys, gains, layout, 0));
  }
  if (!has_kernels(queries)) return reference::additive_attention(queries, keys, gains, values, layout);
  const Tensors inputs{with_dense_rows(queries), with_dense_rows(keys), with_dense_rows(values),
                       gains.defined() ? gains.contiguous() : queries.new_empty({0})};
  if (!at::GradMode::is_enabled()) return attend(inputs, layout);
  return Attention::apply(inputs[0], inputs[1], inputs[2], inputs[3], layout);
}

Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, const AttentionLayout& layout) {
  return ops::additive_attention(queries, keys, {}, values, layout);
}

}  // namespace sentio::ops
