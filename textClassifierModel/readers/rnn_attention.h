#pragma once

#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/attention_score.h"

namespace sentio {

// An LSTM or a GRU each way over every window.
class BidirectionalRnn : public torch::nn::Module {
 public:
  BidirectionalRnn(ops::Cell cell, int64_t in, int64_t width);

  Tensor forward(const Tensor& x, const Tensor& offsets) const;  // [T, in] → [T, 2·width]

 private:
  ops::Cell cell_;
  std::shared_ptr<AffineLayer> input_, forward_, backward_;  // the first serves both ways
};

// A recurrent network's states, summed by attention, under a fully connected head. The query is the target's mean
// state, or else is learned.
class RnnAttention : public Classifier {
 public:
  explicit RnnAttention(const Blueprint& blueprint);

  Tensor forward(const PackedBatch& batch) const override;
  Tensor forward_long_text(const PackedBatch& text) const override;

 private:
  Tensor states_of(const PackedBatch& batch) const;

  double dropout_rate_;
  std::shared_ptr<BidirectionalRnn> rnn_;
  std::shared_ptr<AttentionPooling> pooling_;  // for whole texts
  std::shared_ptr<AttentionScore> score_;      // for targets
  std::shared_ptr<AffineLayer> head_;
};

}  // namespace sentio
