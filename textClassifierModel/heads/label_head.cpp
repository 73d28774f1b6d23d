#include "textClassifierModel/heads/label_head.h"

namespace sentio {
namespace {

// Of the n-grams' linear model, in the final logits.
constexpr double kNgramShare = 0.4;

}  // namespace

LabelHead::LabelHead(const std::string& name, int64_t width, int64_t labels, torch::nn::Module& owner)
    : output_(owner.register_module(name, make_output_layer(width, labels))) {}

ModelOutput LabelHead::predict(const Features& features, const PackedBatch& /*batch*/) const {
  const auto logits = ops::linear(features.vectors, *output_);
  return {.logits = features.ngram_logits.defined() ? logits.lerp(features.ngram_logits, kNgramShare) : logits};
}

// The linear model has a loss of its own. Under a joint one it would memorise the training texts, and leave the encoder
// no gradient.
std::vector<Tensor> LabelHead::losses(const Features& features, const PackedBatch& /*batch*/,
                                      const LossTargets& targets) const {
  std::vector all{cross_entropy(ops::linear(features.vectors, *output_), targets.labels)};
  if (features.ngram_logits.defined()) all.push_back(cross_entropy(features.ngram_logits, targets.labels));
  return all;
}

}  // namespace sentio
