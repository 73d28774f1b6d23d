#pragma once

#include "getConfig/choices.h"
#include "textClassifierModel/layers/basic.h"
#include "textClassifierModel/layers/long_text.h"

namespace sentio {

// A way for a query to score a key. All the heads of a layout share its weights.
class AttentionScore : public Layer {
 public:
  // The values, summed by the softmax of their keys' scores: queries [Tq, H·d], keys [Tk, H·d], values [Tk, V].
  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values,
                const ops::AttentionLayout& layout) const;

  // The scores themselves, for one query [1, d] of one head: keys [T, d] → [T].
  Tensor scores(const Tensor& query, const Tensor& keys) const;

 protected:
  // For ops::attention or, if there are gains, for ops::additive_attention.
  struct Operands {
    Tensor queries;
    Tensor keys;
    Tensor gains = {};
  };

 private:
  virtual Operands operands(const Tensor& queries, const Tensor& keys, const ops::AttentionLayout& layout) const = 0;
};

// `width` is d.
std::shared_ptr<AttentionScore> make_attention_score(ScoreFunction function, int64_t width);

// Sums each run of rows by attention from one learned query: x [T, D], offsets [B + 1] → [B, D].
class AttentionPooling : public Layer {
 public:
  AttentionPooling(ScoreFunction score, int64_t width)
      : query_(add_weight("query", {1, width})), score_(register_module("score", make_attention_score(score, width))) {}

  Tensor forward(const Tensor& x, const Tensor& offsets) const {
    return score_->attend(query_.expand({offsets.size(0) - 1, -1}), x, x, {torch::arange(offsets.size(0)), offsets});
  }

  // For a part of a long text: x [T, D].
  PooledPart pool_part(const Tensor& x) const;

 private:
  Tensor query_;
  std::shared_ptr<AttentionScore> score_;
};

}  // namespace sentio
