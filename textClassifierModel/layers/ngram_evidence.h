#pragma once

#include "data_util/batch/ngram_counts.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// What the training texts say about a batch's n-grams, in two forms.
class NgramEvidence : public torch::nn::Module {
 public:
  NgramEvidence(std::shared_ptr<const NgramCounts> counts, int64_t width);

  struct Output {
    Tensor by_token;  // [T, D]: naive Bayes features of the n-grams that end at each token
    Tensor logits;    // [answers, labels]: a linear model of each text's n-grams, weighted by TF-IDF
  };
  Output forward(const PackedBatch& batch) const;
  Tensor logits(const PackedBatch& batch) const;

  double linear_rate_factor() const;

 private:
  std::vector<int64_t> rows_of(const PackedBatch& batch) const;  // [T, longest]
  Tensor log_ratios(const PackedBatch& batch, const std::vector<int64_t>& rows) const;
  ops::Bags tf_idf(const PackedBatch& batch, const std::vector<int64_t>& rows) const;

  std::shared_ptr<const NgramCounts> counts_;
  std::vector<float> label_scales_;  // [longest, labels]
  std::shared_ptr<AffineLayer> projection_;
  Tensor linear_;  // [n-grams, labels]
};

}  // namespace sentio
