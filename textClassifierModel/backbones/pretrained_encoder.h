#pragma once

#include "textClassifierModel/backbones/architecture.h"
#include "textClassifierModel/backbones/backbone.h"
#include "textClassifierModel/layers/encoder.h"

namespace sentio {

// An encoder of any BERT-like family: learned embeddings under our one stack of layers.
class PretrainedEncoder : public Backbone {
 public:
  PretrainedEncoder(const Blueprint& blueprint, torch::nn::Module& owner);

  Encoded encode(const PackedBatch& batch) const override { return {in_runs(batch, &Encoder::forward)}; }
  Tensor first_states(const PackedBatch& batch) const override { return in_runs(batch, &Encoder::first_states); }

  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;
  double rate_factor_of_new_layers() const override { return 10; }
  StoredNames stored_names() const override;  // those of transformers
  Tensor token_vectors() const override;

 private:
  using Pass = Tensor (Encoder::*)(Tensor x, const Tensor& offsets, const Tensor& dropout_seeds) const;

  Tensor in_runs(const PackedBatch& batch, Pass pass) const;
  Tensor embed(const Tensor& tokens, const Tensor& positions) const;

  Family family_;
  int64_t layers_;
  int64_t first_position_;
  double epsilon_;
  double dropout_rate_;
  Tensor words_, positions_, token_types_, task_types_;  // tables; the last two may be undefined
  std::shared_ptr<AffineLayer> embedding_norm_, projection_;
  std::shared_ptr<Encoder> encoder_;
};

}  // namespace sentio
