#include "textClassifierModel/trial_step.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <c10/core/InferenceMode.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "textClassifierModel/ops/ops.h"

namespace sentio {
namespace {

using at::Tensor;

constexpr int64_t kTokens = 12;
constexpr int64_t kWidth = 16;
constexpr int64_t kHeads = 2;
constexpr int64_t kLabels = 3;

// The same weights on every device.
class Weights {
 public:
  explicit Weights(c10::Device place) : place_(place) {}

  Tensor add(std::string name, at::IntArrayRef shape) {
    const Tensor values = 0.25 * at::randn(shape, generator_);
    names.push_back(std::move(name));
    return tensors.emplace_back(values.to(place_).requires_grad_());
  }

  ops::Affine add_layer(const std::string& name, int64_t outputs, int64_t inputs) {
    return {add(name + " weights", {outputs, inputs}), add(name + " biases", {outputs})};
  }

  std::vector<std::string> names;
  std::vector<Tensor> tensors;

 private:
  c10::Device place_;
  at::Generator generator_ = at::detail::createCPUGenerator(/*seed_val=*/1);
};

// Two texts of unequal lengths, through each kind of op. → [2, kLabels]
Tensor logits_of(Weights& weights) {
  const Tensor offsets = at::tensor({int64_t{0}, int64_t{5}, kTokens});
  const ops::AttentionLayout layout{offsets, offsets, kHeads};
  const ops::Bags tokens{at::arange(kTokens + 1), at::arange(kTokens), at::full({kTokens}, 4.0)};
  const Tensor embedded = ops::sum_bags(weights.add("embeddings", {kTokens, kWidth}), tokens);

  const auto qkv = ops::linear(embedded, weights.add_layer("attention", 3 * kWidth, kWidth)).chunk(3, 1);
  const Tensor gains = weights.add("additive attention's gains", {kWidth / kHeads});
  const Tensor attended =
      ops::attention(qkv[0], qkv[1], qkv[2], layout) + ops::additive_attention(qkv[0], qkv[1], gains, qkv[2], layout);
  const ops::Affine norm{1 + weights.add("norm weights", {kWidth}), weights.add("norm biases", {kWidth})};
  const Tensor normed = ops::add_norm(attended, embedded, norm, {}, 1e-5);

  const auto up = weights.add_layer("first feed-forward", 4 * kWidth, kWidth);
  const auto down = weights.add_layer("second feed-forward", 4 * kWidth, 4 * kWidth);
  const Tensor gates = ops::feed_forward(normed, up, down, ops::Activation::kGelu);
  const Tensor states = ops::recur(gates, weights.add_layer("LSTM", 4 * kWidth, kWidth), {ops::Cell::kLstm, offsets});

  // Of the embeddings, as rounding could move the maximum of anything later to another token.
  const Tensor pooled = ops::mean_pool(states, offsets) + 0.25 * ops::max_pool(embedded, offsets);
  return ops::linear(pooled, weights.add_layer("output", kLabels, kWidth));
}

Tensor dense_on_cpu(const Tensor& gradient) {
  if (!gradient.is_sparse()) return gradient.cpu();
  return at::zeros(gradient.sizes()).index_add(0, gradient._indices().cpu()[0], gradient._values().cpu());
}

// With so large an epsilon the update follows the gradient, and not only its sign, which rounding can flip.
Tensor adamw_update(const Tensor& gradient) {
  const Tensor update = at::zeros_like(gradient);
  at::_fused_adamw_({update}, {gradient}, {at::zeros_like(gradient)}, {at::zeros_like(gradient)}, {},
                    {at::ones({}, gradient.options())}, /*lr=*/1.0, /*beta1=*/0.9, /*beta2=*/0.99, /*weight_decay=*/0,
                    /*eps=*/1, /*amsgrad=*/false, /*maximize=*/false);
  return update;
}

}  // namespace

TrialResults run_trial_step(c10::Device place) {
  const c10::InferenceMode with_gradients(false);
  Weights weights(place);
  const Tensor logits = logits_of(weights);
  const Tensor targets = at::eye(2, kLabels).to(place);
  const Tensor loss = -(logits.log_softmax(1) * targets).sum();
  const auto gradients = torch::autograd::grad({loss}, weights.tensors);

  TrialResults results{{"the logits", logits.detach().cpu()}};
  for (size_t i = gradients.size(); i > 0; --i) {
    results.emplace_back("the gradients of the " + weights.names[i - 1], dense_on_cpu(gradients[i - 1]));
  }
  results.emplace_back("AdamW's updates", adamw_update(gradients.back().contiguous()).cpu());
  return results;
}

std::string first_difference(const TrialResults& expected, const TrialResults& actual, bool uses_bf16) {
  const double tolerance = uses_bf16 ? 0.1 : 0.005;  // the latter leaves room for TF32
  for (size_t i = 0; i < expected.size(); ++i) {
    const auto& [name, wanted] = expected[i];
    const auto error = ((actual[i].second - wanted).norm() / wanted.norm()).item<double>();
    if (!std::isfinite(error)) return name + " are not finite";
    if (error > tolerance) return fmt::format("{} differ from the CPU's by {:.1f}%", name, 100 * error);
  }
  return "";
}

}  // namespace sentio
