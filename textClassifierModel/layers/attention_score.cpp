// Every score is a dot product or an additive one, after a map of the queries and the keys that needs no pairs.
#include "textClassifierModel/layers/attention_score.h"

namespace sentio {
namespace {

using Layout = ops::AttentionLayout;

// [T, H·d] → [T, H, d]
Tensor by_head(const Tensor& x, const Layout& layout) {
  return x.unflatten(1, {layout.heads, x.size(1) / layout.heads});
}

// Applies weight [out, d] to each head.
Tensor map_heads(const Tensor& x, const Tensor& weight, const Layout& layout) {
  const auto mapped = ops::linear(x.reshape({-1, weight.size(1)}), {weight, weight.new_zeros({weight.size(0)})});
  return mapped.view({x.size(0), layout.heads * weight.size(0)});
}

// ops::attention divides by √d.
Tensor undo_scaling(const Tensor& queries, const Layout& layout) {
  return queries * std::sqrt(by_head(queries, layout).size(2));
}

class Dot : public AttentionScore {
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& layout) const override {
    return {undo_scaling(queries, layout), keys};
  }
};

class ScaledDot : public AttentionScore {
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& /*layout*/) const override {
    return {queries, keys};
  }
};

// qᵀWk
class General : public AttentionScore {
 public:
  explicit General(int64_t width) : w_(add_weight("w", {width, width})) {}

 private:
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& layout) const override {
    return {undo_scaling(queries, layout), map_heads(keys, w_, layout)};
  }

  Tensor w_;
};

// The scale is learned as its logarithm, so that Adam's small steps can move it far.
class Cosine : public AttentionScore {
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& layout) const override {
    const auto unit = [&](const Tensor& x) {
      const auto heads = by_head(x, layout);
      return (heads * (heads.square().sum(2, /*keepdim=*/true) + 1e-12).rsqrt()).flatten(1);
    };
    return {undo_scaling(unit(queries) * log_scale_.exp(), layout), unit(keys)};
  }

  Tensor log_scale_ = register_parameter("log_scale", torch::ones({1}));
};

// tanh([k; q]·w), which is tanh(k·w₀ + q·w₁)
class Concat : public AttentionScore {
 public:
  explicit Concat(int64_t width) : w_(add_weight("w", {1, 2 * width})) {}

 private:
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& layout) const override {
    const auto halves = w_.chunk(2, 1);
    return {map_heads(queries, halves[1], layout), map_heads(keys, halves[0], layout), w_.new_ones({1})};
  }

  Tensor w_;
};

// vᵀ tanh(Wq + Uk)
class Mlp : public AttentionScore {
 public:
  explicit Mlp(int64_t width)
      : w_(add_weight("w", {width, width})), u_(add_weight("u", {width, width})), v_(add_weight("v", {1, width})) {}

 private:
  Operands operands(const Tensor& queries, const Tensor& keys, const Layout& layout) const override {
    return {map_heads(queries, w_, layout), map_heads(keys, u_, layout), v_[0]};
  }

  Tensor w_, u_, v_;
};

}  // namespace

Tensor AttentionScore::attend(const Tensor& queries, const Tensor& keys, const Tensor& values,
                              const Layout& layout) const {
  const auto [q, k, gains] = operands(queries, keys, layout);
  return gains.defined() ? ops::additive_attention(q, k, gains, values, layout) : ops::attention(q, k, values, layout);
}

Tensor AttentionScore::scores(const Tensor& query, const Tensor& keys) const {
  const auto [q, k, gains] = operands(query, keys, {});
  return gains.defined() ? (q + k).tanh().mv(gains) : k.mv(q[0]) / std::sqrt(k.size(1));
}

PooledPart AttentionPooling::pool_part(const Tensor& x) const {
  const auto scores = score_->scores(query_, x);
  return {scores.softmax(0).unsqueeze(0).mm(x), scores.logsumexp(0, /*keepdim=*/true)};
}

std::shared_ptr<AttentionScore> make_attention_score(ScoreFunction function, int64_t width) {
  switch (function) {
    case ScoreFunction::kDot:
      return std::make_shared<Dot>();
    case ScoreFunction::kScaledDot:
      return std::make_shared<ScaledDot>();
    case ScoreFunction::kGeneral:
      return std::make_shared<General>(width);
    case ScoreFunction::kCosine:
      return std::make_shared<Cosine>();
    case ScoreFunction::kConcat:
      return std::make_shared<Concat>(width);
    case ScoreFunction::kMlp:
      break;
  }
  return std::make_shared<Mlp>(width);
}

}  // namespace sentio
