#include "textClassifierModel/readers/rnn_attention.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {
namespace {

std::shared_ptr<AffineLayer> make_hidden(ops::Cell cell, int64_t width) {
  const int64_t gates = kernels::gates_of(cell) * width;
  return std::make_shared<AffineLayer>(torch::empty({gates, width}), torch::zeros({gates}));
}

}  // namespace

BidirectionalRnn::BidirectionalRnn(ops::Cell cell, int64_t in, int64_t width)
    : cell_(cell),
      input_(register_module("input", make_linear(in, 2 * kernels::gates_of(cell) * width))),
      forward_(register_module("forward", make_hidden(cell, width))),
      backward_(register_module("backward", make_hidden(cell, width))) {}

Tensor BidirectionalRnn::forward(const Tensor& x, const Tensor& offsets) const {
  const auto inputs = ops::linear(x, *input_).chunk(2, 1);
  return torch::cat({ops::recur(inputs[0], *forward_, {cell_, offsets, /*backwards=*/false}),
                     ops::recur(inputs[1], *backward_, {cell_, offsets, /*backwards=*/true})},
                    1);
}

RnnAttention::RnnAttention(const Blueprint& blueprint)
    : Classifier(blueprint), dropout_rate_(blueprint.config.dropout_rate) {
  const ModelConfig& config = blueprint.config;
  const auto cell = config.rnn == "gru" ? ops::Cell::kGru : ops::Cell::kLstm;
  const int64_t width = int64_t{2} * config.head_size;
  rnn_ = register_module("rnn", std::make_shared<BidirectionalRnn>(cell, backbone().width(), config.head_size));
  if (blueprint.has_targets) {
    score_ = register_module("score", make_attention_score(config.attention_score, width));
  } else {
    pooling_ = register_module("pooling", std::make_shared<AttentionPooling>(config.attention_score, width));
  }
  head_ = register_module("head", make_output_layer(blueprint.has_targets ? 2 * width : width, blueprint.labels));
}

Tensor RnnAttention::states_of(const PackedBatch& batch) const {
  const auto drop = [&, dropout_seeds = dropout_seeds_of(batch)](const Tensor& x, uint32_t site) {
    return ops::dropout(x, {dropout_seeds, site_above_encoder(site), dropout_rate_});
  };
  return drop(rnn_->forward(drop(backbone().read(batch).states, 0), as_tensor(batch.window_offsets)), 1);
}

Tensor RnnAttention::forward_long_text(const PackedBatch& text) const {
  const auto pooled =
      pool_in_parts(text, [&](const PackedBatch& part) { return pooling_->pool_part(states_of(part)); });
  return ops::linear(pooled, *head_);
}

Tensor RnnAttention::forward(const PackedBatch& batch) const {
  const auto states = states_of(batch);
  const auto texts = as_tensor(batch.text_offsets);
  if (pooling_) return ops::linear(pooling_->forward(states, texts), *head_);

  const TokenRuns targets = tokens_of(batch.targets);
  const auto queries = ops::mean_pool(targets.from(states), targets.offsets);  // [targets, 2·width]
  const auto summed = score_->attend(queries, states, states, {targets_of_texts(batch), texts});
  return ops::linear(torch::cat({summed, queries}, 1), *head_);
}

}  // namespace sentio
