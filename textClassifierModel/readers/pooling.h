#pragma once

#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/attention_score.h"

namespace sentio {

// An encoder, pooling over each text or around each target, and a fully connected head.
class Transformer : public Classifier {
 public:
  explicit Transformer(const Blueprint& blueprint);

  Tensor forward(const PackedBatch& batch) const override;
  Tensor forward_long_text(const PackedBatch& text) const override;
  std::vector<Tensor> losses(const PackedBatch& batch, const Goals& goals) const override;

 private:
  Tensor head_logits(const Tensor& states, const PackedBatch& batch) const;
  Tensor pool(const Tensor& states, const Tensor& offsets) const;

  bool has_targets_;
  bool pools_greatest_;
  std::shared_ptr<AttentionPooling> attention_;
  std::shared_ptr<AffineLayer> head_;
};

}  // namespace sentio
