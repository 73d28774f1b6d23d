#pragma once

#include "getConfig/config.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// What pretrained families differ in, beyond their sizes.
struct LayerStyle {
  ops::Activation activation = ops::Activation::kRelu;
  double norm_epsilon = 1e-5;
};

// Post-norm: attention, residual, norm; feed-forward, residual, norm.
class EncoderLayer : public torch::nn::Module {
 public:
  EncoderLayer(const ModelConfig& config, LayerStyle style, int index);

  Tensor forward(const Tensor& x, const Tensor& offsets, const Tensor& dropout_seeds) const;

  // Only the result for each window's first token, for about a sixth of the work.
  Tensor first_states(const Tensor& x, const Tensor& offsets, const Tensor& dropout_seeds) const;

 private:
  Tensor after_attention(const Tensor& x, const Tensor& context, const Tensor& dropout_seeds) const;
  ops::AttentionLayout layout(const Tensor& query_offsets, const Tensor& key_offsets) const;
  ops::Dropout dropout(const Tensor& dropout_seeds, int sublayer) const;

  LayerStyle style_;
  int index_;
  int heads_;
  double dropout_rate_;
  std::shared_ptr<AffineLayer> qkv_, attention_out_, attention_norm_, up_, down_, feed_forward_norm_;
};

class Encoder : public torch::nn::Module {
 public:
  explicit Encoder(const ModelConfig& config, LayerStyle style = {});

  // T tokens of width D, unpadded. Window i owns rows [offsets[i], offsets[i + 1]) and attends only to those.
  // `dropout_seeds` holds one for each token, and is undefined outside training.
  Tensor forward(Tensor x, const Tensor& offsets, const Tensor& dropout_seeds) const;  // [T, D] → [T, D]

  // The same for each window's first token alone. There must be a layer.
  Tensor first_states(Tensor x, const Tensor& offsets, const Tensor& dropout_seeds) const;  // [T, D] → [windows, D]

 private:
  std::vector<std::shared_ptr<EncoderLayer>> layers_;
};

}  // namespace sentio
