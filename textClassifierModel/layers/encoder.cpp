#include "textClassifierModel/layers/encoder.h"

#include "data_util/io/random.h"

namespace sentio {

EncoderLayer::EncoderLayer(const ModelConfig& config, LayerStyle style, int index)
    : style_(style),
      index_(index),
      heads_(config.num_heads),
      dropout_rate_(config.dropout_rate),
      qkv_(register_module("qkv", make_linear(config.embedding_size, int64_t{3} * config.embedding_size))),
      attention_out_(register_module("attention_out", make_linear(config.embedding_size, config.embedding_size))),
      attention_norm_(register_module("attention_norm", make_norm(config.embedding_size))),
      up_(register_module("up", make_linear(config.embedding_size, config.diff))),
      down_(register_module("down", make_linear(config.diff, config.embedding_size))),
      feed_forward_norm_(register_module("feed_forward_norm", make_norm(config.embedding_size))) {}

Tensor EncoderLayer::forward(const Tensor& x, const Tensor& offsets, const Tensor& dropout_seeds) const {
  const auto qkv = ops::linear(x, *qkv_).chunk(3, 1);  // 3 × [T, D]
  return after_attention(x, ops::attention(qkv[0], qkv[1], qkv[2], layout(offsets, offsets)), dropout_seeds);
}

Tensor EncoderLayer::first_states(const Tensor& x, const Tensor& offsets, const Tensor& dropout_seeds) const {
  const auto starts = offsets.slice(0, 0, -1);
  const auto first = ops::take(x, starts);  // [windows, D]
  const auto [to_query, to_keys_and_values] = qkv_->split(x.size(1));
  const auto queries = ops::linear(first, to_query);
  const auto kv = ops::linear(x, to_keys_and_values).chunk(2, 1);  // 2 × [T, D]
  const auto context = ops::attention(queries, kv[0], kv[1], layout(torch::arange(offsets.size(0)), offsets));
  return after_attention(first, context,
                         dropout_seeds.defined() ? dropout_seeds.index_select(0, starts) : dropout_seeds);
}

// From here on each token is on its own. Both norms fuse in the dropout and the residual sum.
Tensor EncoderLayer::after_attention(const Tensor& x, const Tensor& context, const Tensor& dropout_seeds) const {
  const auto attended = ops::linear(context, *attention_out_);
  const auto mixed = ops::add_norm(attended, x, *attention_norm_, dropout(dropout_seeds, 0), style_.norm_epsilon);
  const auto transformed = ops::feed_forward(mixed, *up_, *down_, style_.activation);
  return ops::add_norm(transformed, mixed, *feed_forward_norm_, dropout(dropout_seeds, 1), style_.norm_epsilon);
}

// Attention has no int8, so beside int8 layers it takes the fastest type that it has.
ops::AttentionLayout EncoderLayer::layout(const Tensor& query_offsets, const Tensor& key_offsets) const {
  using enum ops::NumberType;
  const bool uses_bf16 = qkv_->type == kBf16 || (qkv_->type == kInt8 && kernels::has_fast_bf16());
  return {
      .query_offsets = query_offsets, .key_offsets = key_offsets, .heads = heads_, .type = uses_bf16 ? kBf16 : kFp32};
}

ops::Dropout EncoderLayer::dropout(const Tensor& dropout_seeds, int sublayer) const {
  return {dropout_seeds, static_cast<uint32_t>(mix(index_, sublayer)), dropout_rate_};
}

Encoder::Encoder(const ModelConfig& config, LayerStyle style) {
  for (int index = 0; index < config.num_layers; ++index) {
    layers_.push_back(register_module(std::to_string(index), std::make_shared<EncoderLayer>(config, style, index)));
  }
}

Tensor Encoder::forward(Tensor x, const Tensor& offsets, const Tensor& dropout_seeds) const {
  for (const auto& layer : layers_) x = layer->forward(x, offsets, dropout_seeds);
  return x;
}

Tensor Encoder::first_states(Tensor x, const Tensor& offsets, const Tensor& dropout_seeds) const {
  for (const auto& layer : std::span(layers_).first(layers_.size() - 1)) x = layer->forward(x, offsets, dropout_seeds);
  return layers_.back()->first_states(x, offsets, dropout_seeds);
}

}  // namespace sentio
