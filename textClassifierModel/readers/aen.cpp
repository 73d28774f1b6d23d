#include "textClassifierModel/readers/aen.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {
namespace {

int64_t head_width(int64_t in) {
  return std::max<int64_t>(1, in / AenAttention::kHeads);
}

std::shared_ptr<AenAttention> attention_of(const ModelConfig& config, int64_t in) {
  return std::make_shared<AenAttention>(config.attention_score, in, config.head_size);
}

}  // namespace

AenAttention::AenAttention(ScoreFunction score, int64_t in, int64_t out)
    : key_(register_module("key", make_linear(in, kHeads * head_width(in)))),
      query_(register_module("query", make_linear(in, kHeads * head_width(in)))),
      out_(register_module("out", make_linear(kHeads * head_width(in), out))),
      score_(register_module("score", make_attention_score(score, head_width(in)))) {}

Tensor AenAttention::forward(const Tensor& keys, const Tensor& key_offsets, const Tensor& queries,
                             const Tensor& query_offsets) const {
  const auto k = ops::linear(keys, *key_);
  return ops::linear(score_->attend(ops::linear(queries, *query_), k, k, {query_offsets, key_offsets, kHeads}), *out_);
}

AenReader::AenReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : Reader(backbone),
      head_size_(blueprint.config.head_size),
      dropout_rate_(blueprint.config.dropout_rate),
      intra_(owner.register_module("intra", attention_of(blueprint.config, backbone.width()))),
      inter_(owner.register_module("inter", attention_of(blueprint.config, backbone.width()))),
      specific_(owner.register_module("specific", attention_of(blueprint.config, head_size_))),
      context_transform_(owner.register_module("context", std::make_shared<PointwiseTransform>(head_size_))),
      target_transform_(owner.register_module("target", std::make_shared<PointwiseTransform>(head_size_))) {}

// Nothing about the context depends on a target, so a text's targets share its states.
Features AenReader::read(const PackedBatch& batch) const {
  const PackedBatch both = batch.with_targets_as_texts();
  const int64_t context_tokens = std::ssize(batch.tokens);
  const auto dropout_seeds = dropout_seeds_of(both);
  const auto drop = [&](const Tensor& x, int64_t first_token, uint32_t site) {
    const auto seeds = dropout_seeds.defined() ? dropout_seeds.narrow(0, first_token, x.size(0)) : dropout_seeds;
    return ops::dropout(x, {seeds, site_above_encoder(site), dropout_rate_});
  };
  const auto embedded = drop(backbone().encode(both).states, 0, 0).tensor_split(at::IntArrayRef{context_tokens});
  const auto& c = embedded[0];  // [Tc, D]
  const auto& t = embedded[1];  // [Tt, D]

  const auto contexts = as_tensor(batch.text_offsets);                                         // rows of c, by text
  const auto targets = as_tensor(both.text_offsets).slice(0, batch.texts()) - context_tokens;  // rows of t, by target
  const auto targets_by_text = targets_of_texts(batch);
  const auto queries_by_text = targets.index_select(0, targets_by_text);  // rows of t, by text

  const auto hc = context_transform_->forward(drop(intra_->forward(c, contexts, c, contexts), 0, 1));
  const auto ht = target_transform_->forward(drop(inter_->forward(c, contexts, t, queries_by_text), context_tokens, 2));
  const auto hs = drop(specific_->forward(hc, contexts, ht, queries_by_text), context_tokens, 3);
  const auto mean_context = ops::take(ops::mean_pool(hc, contexts), at::repeat_interleave(targets_by_text.diff()));
  return {torch::cat({mean_context, ops::mean_pool(ht, targets), ops::mean_pool(hs, targets)}, 1)};
}

}  // namespace sentio
