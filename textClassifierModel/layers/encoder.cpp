#include "textClassifierModel/layers/encoder.h"

#include "data_util/random.h"

namespace sentio {

EncoderLayer::EncoderLayer(const ModelConfig& config, int index)
    : index_(index),
      heads_(config.num_heads),
      dropout_rate_(config.dropout_rate),
      qkv_(register_module("qkv", make_linear(config.embedding_size, int64_t{3} * config.embedding_size))),
      attention_out_(register_module("attention_out", make_linear(config.embedding_size, config.embedding_size))),
      attention_norm_(register_module("attention_norm", make_norm(config.embedding_size))),
      up_(register_module("up", make_linear(config.embedding_size, config.diff))),
      down_(register_module("down", make_linear(config.diff, config.embedding_size))),
      feed_forward_norm_(register_module("feed_forward_norm", make_norm(config.embedding_size))) {}

Tensor EncoderLayer::forward(const Tensor& x, const Tensor& offsets, const Tensor& noise) const {
  // Mix the tokens of each window.
  const auto qkv = ops::linear(x, *qkv_).chunk(3, 1);                                       // 3 × [T, D]
  const auto context = ops::attention(qkv[0], qkv[1], qkv[2], {offsets, offsets, heads_});  // [T, D]
  const auto mixed = ops::add_norm(ops::linear(context, *attention_out_), x, *attention_norm_, dropout(noise, 0));

  // Transform each token alone.
  return ops::add_norm(ops::feed_forward(mixed, *up_, *down_), mixed, *feed_forward_norm_, dropout(noise, 1));
}

ops::Dropout EncoderLayer::dropout(const Tensor& noise, int sublayer) const {
  return {noise, static_cast<uint32_t>(mix(index_, sublayer)), dropout_rate_};
}

Encoder::Encoder(const ModelConfig& config) {
  for (int index = 0; index < config.num_layers; ++index) {
    layers_.push_back(register_module(std::to_string(index), std::make_shared<EncoderLayer>(config, index)));
  }
}

Tensor Encoder::forward(Tensor x, const Tensor& offsets, const Tensor& noise) const {
  for (const auto& layer : layers_) x = layer->forward(x, offsets, noise);
  return x;
}

}  // namespace sentio
