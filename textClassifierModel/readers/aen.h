#pragma once

#include "textClassifierModel/layers/attention_score.h"
#include "textClassifierModel/readers/reader.h"

// The Attentional Encoder Network of Song et al., 2019.
namespace sentio {

// MHA. The keys serve as values too.
class AenAttention : public torch::nn::Module {
 public:
  static constexpr int64_t kHeads = 8;

  AenAttention(ScoreFunction score, int64_t in, int64_t out);

  // [Tk, in] and [Tq, in] → [Tq, out]
  Tensor forward(const Tensor& keys, const Tensor& key_offsets, const Tensor& queries,
                 const Tensor& query_offsets) const;

 private:
  std::shared_ptr<AffineLayer> key_, query_, out_;
  std::shared_ptr<AttentionScore> score_;
};

// PCT: two convolutions of width 1, with an ELU between.
class PointwiseTransform : public torch::nn::Module {
 public:
  explicit PointwiseTransform(int64_t width)
      : first_(register_module("first", make_linear(width, width))),
        second_(register_module("second", make_linear(width, width))) {}

  Tensor forward(const Tensor& x) const { return ops::linear(at::elu(ops::linear(x, *first_)), *second_); }

 private:
  std::shared_ptr<AffineLayer> first_, second_;
};

class AenReader : public Reader {
 public:
  AenReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Features read(const PackedBatch& batch) const override;
  int64_t width() const override { return 3 * head_size_; }

 private:
  int64_t head_size_;
  double dropout_rate_;
  std::shared_ptr<AenAttention> intra_, inter_, specific_;
  std::shared_ptr<PointwiseTransform> context_transform_, target_transform_;
};

}  // namespace sentio
