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

RnnReader::RnnReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : Reader(backbone),
      state_width_(int64_t{2} * blueprint.config.head_size),
      dropout_rate_(blueprint.config.dropout_rate) {
  const auto cell = blueprint.config.rnn == RnnCell::kGru ? ops::Cell::kGru : ops::Cell::kLstm;
  rnn_ = owner.register_module("rnn",
                               std::make_shared<BidirectionalRnn>(cell, backbone.width(), blueprint.config.head_size));
}

Tensor RnnReader::states_of(const PackedBatch& batch) const {
  const auto seeds = dropout_seeds_of(batch);
  const auto inputs = ops::dropout(backbone().encode(batch).states, {seeds, site_above_encoder(0), dropout_rate_});
  const auto states = rnn_->forward(inputs, as_tensor(batch.window_offsets));
  return ops::dropout(states, {seeds, site_above_encoder(1), dropout_rate_});
}

RnnTextReader::RnnTextReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : RnnReader(blueprint, backbone, owner),
      pooling_(owner.register_module(
          "pooling", std::make_shared<AttentionPooling>(blueprint.config.attention_score, state_width()))) {}

Features RnnTextReader::read(const PackedBatch& batch) const {
  return {pooling_->forward(states_of(batch), as_tensor(batch.text_offsets))};
}

Features RnnTextReader::read_long_text(const PackedBatch& text) const {
  return {pool_in_parts(text, [&](const PackedBatch& part) { return pooling_->pool_part(states_of(part)); })};
}

RnnTargetReader::RnnTargetReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : RnnReader(blueprint, backbone, owner),
      score_(owner.register_module("score", make_attention_score(blueprint.config.attention_score, state_width()))) {}

Features RnnTargetReader::read(const PackedBatch& batch) const {
  const auto states = states_of(batch);
  const TokenRuns targets = tokens_of(batch.targets);
  const auto queries = ops::mean_pool(targets.from(states), targets.offsets);  // [targets, state width]
  const auto summed = score_->attend(queries, states, states, {targets_of_texts(batch), as_tensor(batch.text_offsets)});
  return {torch::cat({summed, queries}, 1)};
}

}  // namespace sentio
