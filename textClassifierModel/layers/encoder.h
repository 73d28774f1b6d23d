#pragma once

#include "getConfig/config.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// Post-norm: attention, residual, norm; feed-forward, residual, norm.
class EncoderLayer : public torch::nn::Module {
 public:
  EncoderLayer(const ModelConfig& config, int index);

  Tensor forward(const Tensor& x, const Tensor& offsets, const Tensor& noise) const;

 private:
  ops::Dropout dropout(const Tensor& noise, int sublayer) const;

  int index_;
  int heads_;
  double dropout_rate_;
  std::shared_ptr<AffineLayer> qkv_, attention_out_, attention_norm_, up_, down_, feed_forward_norm_;
};

class Encoder : public torch::nn::Module {
 public:
  explicit Encoder(const ModelConfig& config);

  // T tokens of width D, unpadded. Window i owns rows [offsets[i], offsets[i + 1]) and attends only to those.
  // `noise` holds a dropout key for each token, and is undefined outside training.
  Tensor forward(Tensor x, const Tensor& offsets, const Tensor& noise) const;  // [T, D] → [T, D]

 private:
  std::vector<std::shared_ptr<EncoderLayer>> layers_;
};

}  // namespace sentio
