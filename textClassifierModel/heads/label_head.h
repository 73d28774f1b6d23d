#pragma once

#include "textClassifierModel/heads/head.h"

namespace sentio {

// Picks one label of several: a fully connected layer, trained by cross-entropy.
class LabelHead : public Head {
 public:
  LabelHead(const std::string& name, int64_t width, int64_t labels, torch::nn::Module& owner);

  ModelOutput predict(const Features& features, const PackedBatch& batch) const override;
  std::vector<Tensor> losses(const Features& features, const PackedBatch& batch,
                             const LossTargets& targets) const override;

 private:
  std::shared_ptr<AffineLayer> output_;
};

}  // namespace sentio
