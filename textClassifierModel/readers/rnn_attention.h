#pragma once

#include "textClassifierModel/layers/attention_score.h"
#include "textClassifierModel/readers/reader.h"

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

// Runs a BidirectionalRnn over the backbone's states.
class RnnReader : public Reader {
 protected:
  RnnReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Tensor states_of(const PackedBatch& batch) const;  // [T, state_width()]
  int64_t state_width() const { return state_width_; }

 private:
  int64_t state_width_;
  double dropout_rate_;
  std::shared_ptr<BidirectionalRnn> rnn_;
};

// Sums each text's recurrent states by attention from a learned query.
class RnnTextReader : public RnnReader {
 public:
  RnnTextReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Features read(const PackedBatch& batch) const override;
  Features read_long_text(const PackedBatch& text) const override;
  int64_t width() const override { return state_width(); }

 private:
  std::shared_ptr<AttentionPooling> pooling_;
};

// The same, but the query is the target's mean state, which is joined to the sum.
class RnnTargetReader : public RnnReader {
 public:
  RnnTargetReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Features read(const PackedBatch& batch) const override;
  int64_t width() const override { return 2 * state_width(); }

 private:
  std::shared_ptr<AttentionScore> score_;
};

}  // namespace sentio
