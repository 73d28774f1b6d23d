#pragma once

#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/encoder.h"
#include "textClassifierModel/layers/ngram_evidence.h"

namespace sentio {

// Token embeddings and positions, the encoder, pooling over each text, and a fully connected head.
class Transformer : public Classifier {
 public:
  // `ngrams` is null for the plain model.
  Transformer(const ModelConfig& config, int64_t vocabulary_size, int64_t labels,
              const std::shared_ptr<const NgramCounts>& ngrams);

  Tensor forward(const PackedBatch& batch) const override;
  std::vector<Tensor> training_logits(const PackedBatch& batch) const override;
  void initialise() override;
  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;

 private:
  Tensor embed(const PackedBatch& batch) const;
  Tensor pool(const Tensor& states, const PackedBatch& batch) const;

  ModelConfig config_;
  Tensor embedding_;  // [vocabulary, D]
  Tensor positions_;  // [window, D]
  std::shared_ptr<NgramEvidence> ngrams_;
  std::shared_ptr<Encoder> encoder_;
  std::shared_ptr<AffineLayer> head_;
};

}  // namespace sentio
