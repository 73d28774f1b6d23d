#pragma once

#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/attention_score.h"

// The Attentional Encoder Network of Song et al., 2019.
namespace sentio {

// MHA. The keys serve as values too.
class AenAttention : public torch::nn::Module {
 public:
  static constexpr int64_t kHeads = 8;

  AenAttention(std::string_view score, int64_t in, int64_t out);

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

class Aen : public Classifier {
 public:
  explicit Aen(const Blueprint& blueprint);

  Tensor forward(const PackedBatch& batch) const override;

 private:
  double dropout_rate_;
  std::shared_ptr<AenAttention> intra_, inter_, specific_;
  std::shared_ptr<PointwiseTransform> context_transform_, target_transform_;
  std::shared_ptr<AffineLayer> head_;
};

}  // namespace sentio
