#include "textClassifierModel/readers/pooling.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {
namespace {

// Of the n-grams' linear model, in the final logits.
constexpr double kLinearShare = 0.4;

Tensor blend(const Tensor& logits, const Tensor& linear) {
  return linear.defined() ? logits.lerp(linear, kLinearShare) : logits;
}

}  // namespace

Transformer::Transformer(const Blueprint& blueprint)
    : Classifier(blueprint),
      has_targets_(blueprint.has_targets),
      pools_greatest_(blueprint.config.pooling == "max"),
      head_(register_module("head", make_output_layer(backbone().width() * (has_targets_ ? 2 : 1), blueprint.labels))) {
  if (blueprint.config.pooling != "attention") return;
  attention_ = register_module(
      "pooling", std::make_shared<AttentionPooling>(blueprint.config.attention_score, backbone().width()));
}

Tensor Transformer::forward(const PackedBatch& batch) const {
  const auto [states, linear] = backbone().read(batch);
  return blend(head_logits(states, batch), linear);
}

Tensor Transformer::forward_long_text(const PackedBatch& text) const {
  const auto pooled = pool_in_parts(text, [&](const PackedBatch& part) -> PooledPart {
    const auto states = backbone().read(part).states;
    if (attention_) return attention_->pool_part(states);
    return pools_greatest_ ? PooledPart{states.amax(0, /*keepdim=*/true)} : mean_part(states);
  });
  return blend(ops::linear(pooled, *head_), backbone().own_logits(text));
}

// The linear model trains apart: under one loss it would learn the training texts by heart, and starve the encoder.
std::vector<Tensor> Transformer::losses(const PackedBatch& batch, const Goals& goals) const {
  const auto [states, linear] = backbone().read(batch);
  std::vector all{cross_entropy(head_logits(states, batch), goals.labels)};
  if (linear.defined()) all.push_back(cross_entropy(linear, goals.labels));
  return all;
}

// A text is pooled over all its windows. A target gives its own tokens, and its text weighted toward it.
Tensor Transformer::head_logits(const Tensor& states, const PackedBatch& batch) const {
  if (!has_targets_) return ops::linear(pool(states, as_tensor(batch.text_offsets)), *head_);
  const TokenRuns own = tokens_of(batch.targets);
  const TokenRuns around = tokens_around_targets(batch);
  const auto features =
      torch::cat({ops::mean_pool(own.from(states), own.offsets),
                  pool(around.from(states) * ops::to_device_of(states, around.nearness).unsqueeze(1), around.offsets)},
                 1);  // [targets, 2D]
  return ops::linear(features, *head_);
}

Tensor Transformer::pool(const Tensor& states, const Tensor& offsets) const {
  if (attention_) return attention_->forward(states, offsets);
  return pools_greatest_ ? ops::max_pool(states, offsets) : ops::mean_pool(states, offsets);
}

}  // namespace sentio
