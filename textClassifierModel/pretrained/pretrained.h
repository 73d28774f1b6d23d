#pragma once

#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/encoder.h"
#include "textClassifierModel/pretrained/architecture.h"

namespace sentio {

// A model of any BERT-like family: learned embeddings, our one encoder, and a head on each window's first token.
class Pretrained : public Classifier {
 public:
  Pretrained(const Architecture& architecture, const ModelConfig& config, int64_t labels);

  Tensor forward(const PackedBatch& batch) const override;
  std::vector<Tensor> training_logits(const PackedBatch& batch) const override { return {forward(batch)}; }
  void initialise() override;  // the head alone
  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;

  // Under the names that transformers gives them.
  NamedTensors weights() const override;

 private:
  Tensor first_states(const PackedBatch& batch, int64_t first_window, int64_t end_window) const;
  Tensor embed(const Tensor& tokens, const Tensor& positions) const;

  const Family& family_;
  int64_t layers_;
  int64_t first_position_;
  double epsilon_;
  Tensor words_, positions_, token_types_, task_types_;  // tables; the last two may be undefined
  std::shared_ptr<AffineLayer> embedding_norm_, projection_;
  std::shared_ptr<Encoder> encoder_;
  std::shared_ptr<AffineLayer> dense_, out_;
};

}  // namespace sentio
