#include "textClassifierModel/readers/pooling.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {

PoolingReader::PoolingReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : Reader(backbone), pooling_(blueprint.config.pooling) {
  if (pooling_ != Pooling::kAttention) return;
  attention_ = owner.register_module(
      "pooling", std::make_shared<AttentionPooling>(blueprint.config.attention_score, backbone.width()));
}

Features PoolingReader::read(const PackedBatch& batch) const {
  const auto [states, ngram_logits] = backbone().encode(batch);
  return {pool(states, as_tensor(batch.text_offsets)), ngram_logits};
}

Features PoolingReader::read_long_text(const PackedBatch& text) const {
  const auto pooled =
      pool_in_parts(text, [&](const PackedBatch& part) { return pool_part(backbone().encode(part).states); });
  return {pooled, backbone().ngram_logits(text)};
}

Tensor PoolingReader::pool(const Tensor& states, const Tensor& offsets) const {
  if (pooling_ == Pooling::kAttention) return attention_->forward(states, offsets);
  return pooling_ == Pooling::kMax ? ops::max_pool(states, offsets) : ops::mean_pool(states, offsets);
}

PooledPart PoolingReader::pool_part(const Tensor& states) const {
  if (pooling_ == Pooling::kAttention) return attention_->pool_part(states);
  return pooling_ == Pooling::kMax ? PooledPart{states.amax(0, /*keepdim=*/true)} : mean_part(states);
}

Features TargetPoolingReader::read(const PackedBatch& batch) const {
  const auto [states, ngram_logits] = backbone().encode(batch);
  const TokenRuns own = tokens_of(batch.targets);
  const TokenRuns around = tokens_around_targets(batch);
  const auto target = ops::mean_pool(own.from(states), own.offsets);  // [targets, D]
  const auto weighted = around.from(states) * ops::to_device_of(states, around.nearness).unsqueeze(1);
  const auto context = pool(weighted, around.offsets);  // [targets, D]
  return {torch::cat({target, context}, 1), ngram_logits};
}

}  // namespace sentio
