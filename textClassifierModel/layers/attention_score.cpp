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
Tensor attend_unscaled(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) {
  return ops::attention(queries * std::sqrt(by_head(queries, layout).size(2)), keys, values, layout);
}

struct Dot : AttentionScore {
  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    return attend_unscaled(queries, keys, values, layout);
  }
};

struct ScaledDot : AttentionScore {
  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    return ops::attention(queries, keys, values, layout);
  }
};

// qᵀWk
struct General : AttentionScore {
  explicit General(int64_t width) : w(add_weight("w", {width, width})) {}

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    return attend_unscaled(queries, map_heads(keys, w, layout), values, layout);
  }

  Tensor w;
};

// The scale is learned as its logarithm, so that Adam's small steps can move it far.
struct Cosine : AttentionScore {
  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    const auto unit = [&](const Tensor& x) {
      const auto heads = by_head(x, layout);
      return (heads * (heads.square().sum(2, /*keepdim=*/true) + 1e-12).rsqrt()).flatten(1);
    };
    return attend_unscaled(unit(queries) * log_scale.exp(), unit(keys), values, layout);
  }

  Tensor log_scale = register_parameter("log_scale", torch::ones({1}));
};

// tanh([k; q]·w), which is tanh(k·w₀ + q·w₁)
struct Concat : AttentionScore {
  explicit Concat(int64_t width) : w(add_weight("w", {1, 2 * width})) {}

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    const auto halves = w.chunk(2, 1);
    return ops::additive_attention(map_heads(queries, halves[1], layout), map_heads(keys, halves[0], layout),
                                   w.new_ones({1}), values, layout);
  }

  Tensor w;
};

// vᵀ tanh(Wq + Uk)
struct Mlp : AttentionScore {
  explicit Mlp(int64_t width)
      : w(add_weight("w", {width, width})), u(add_weight("u", {width, width})), v(add_weight("v", {1, width})) {}

  Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, const Layout& layout) const override {
    return ops::additive_attention(map_heads(queries, w, layout), map_heads(keys, u, layout), v[0], values, layout);
  }

  Tensor w, u, v;
};

}  // namespace

std::shared_ptr<AttentionScore> make_attention_score(std::string_view name, int64_t width) {
  if (name == "dot") return std::make_shared<Dot>();
  if (name == "scaled_dot") return std::make_shared<ScaledDot>();
  if (name == "general") return std::make_shared<General>(width);
  if (name == "cosine") return std::make_shared<Cosine>();
  if (name == "concat") return std::make_shared<Concat>(width);
  return std::make_shared<Mlp>(width);
}

}  // namespace sentio
