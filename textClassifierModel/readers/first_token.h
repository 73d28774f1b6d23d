#pragma once

#include "textClassifierModel/backbones/pretrained_encoder.h"
#include "textClassifierModel/classifier.h"

namespace sentio {

// A pretrained encoder under the head that transformers gives its family: two layers on each window's first token.
class FirstTokenClassifier : public Classifier {
 public:
  explicit FirstTokenClassifier(const Blueprint& blueprint);

  Tensor forward(const PackedBatch& batch) const override;
  Tensor forward_long_text(const PackedBatch& text) const override;
  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;

 protected:
  StoredNames stored_names() const override;

 private:
  Tensor head_logits(const Tensor& features) const;

  const Family& family_;
  const PretrainedEncoder& encoder_;
  std::shared_ptr<AffineLayer> dense_, out_;
};

}  // namespace sentio
