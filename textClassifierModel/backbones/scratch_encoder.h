#pragma once

#include "textClassifierModel/backbones/backbone.h"
#include "textClassifierModel/layers/encoder.h"
#include "textClassifierModel/layers/ngram_evidence.h"

namespace sentio {

// A vector for each word, whatever its context.
class WordEmbeddings : public Backbone {
 public:
  WordEmbeddings(const Blueprint& blueprint, torch::nn::Module& owner);

  Encoded encode(const PackedBatch& batch) const override;
  void initialise(const Tensor& word_vectors) override;
  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;
  Tensor token_vectors() const override { return embedding_.detach() * std::sqrt(width()); }

 private:
  // Takes the rows that are not all zeros, reduced by PCA if they are wider than the embeddings.
  void start_from(const Tensor& vectors);

  double token_dropout_;
  Tensor embedding_;  // [vocabulary, D], which is read times √D
};

// Word embeddings, positions and n-gram features, under the layers of a Transformer encoder.
class ScratchEncoder : public WordEmbeddings {
 public:
  ScratchEncoder(const Blueprint& blueprint, torch::nn::Module& owner);

  Encoded encode(const PackedBatch& batch) const override;
  Tensor ngram_logits(const PackedBatch& batch) const override { return ngrams_ ? ngrams_->logits(batch) : Tensor(); }
  double rate_factor(const std::string& parameter, const TrainingConfig& config) const override;

 private:
  Tensor positions_;  // [window, D]
  std::shared_ptr<Encoder> encoder_;
  std::shared_ptr<NgramEvidence> ngrams_;
};

}  // namespace sentio
