// Each block against its formula, written out for one text at a time.
#include <catch2/generators/catch_generators.hpp>
#include <torch/utils.h>

#include "comparison.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/readers/aen.h"

namespace sentio {
namespace {

using test::offsets_of;

// A module's parameters by name, set at random.
struct Weights {
  explicit Weights(const torch::nn::Module& module) : all(module.named_parameters()) {
    torch::manual_seed(9);
    for (const auto& parameter : all) parameter.value().detach().normal_(0, 0.3);
  }

  const Tensor& operator[](const std::string& name) const { return all[name]; }
  Tensor linear(const std::string& name, const Tensor& x) const {
    return x.matmul(all[name + ".weight"].t()) + all[name + ".bias"];
  }

  torch::OrderedDict<std::string, Tensor> all;
};

Tensor score(const std::string& name, const Tensor& q, const Tensor& k, const Weights& weights, const std::string& in) {
  if (name == "dot") return q.dot(k);
  if (name == "scaled_dot") return q.dot(k) / std::sqrt(q.size(0));
  if (name == "general") return q.dot(weights[in + "w"].mv(k));
  if (name == "cosine") return q.dot(k) / (q.norm() * k.norm()) * weights[in + "log_scale"][0].exp();
  if (name == "concat") return torch::cat({k, q}).dot(weights[in + "w"][0]).tanh();
  return weights[in + "v"][0].dot((weights[in + "w"].mv(q) + weights[in + "u"].mv(k)).tanh());
}

// The keys are the values too.
Tensor attend(const std::string& name, const Tensor& queries, const Tensor& keys, int64_t heads, const Weights& weights,
              const std::string& in) {
  test::Tensors joined;
  for (int64_t head = 0; head < heads; ++head) {
    const auto own_keys = keys.chunk(heads, 1)[head];
    test::Tensors rows;
    for (const auto& q : queries.chunk(heads, 1)[head].unbind()) {
      test::Tensors scores;
      for (const auto& k : own_keys.unbind()) scores.push_back(score(name, q, k, weights, in));
      rows.push_back(torch::stack(scores).softmax(0).matmul(own_keys));
    }
    joined.push_back(torch::stack(rows));
  }
  return torch::cat(joined, 1);
}

Tensor mha(const Weights& weights, const std::string& name, const Tensor& keys, const Tensor& queries) {
  return weights.linear(name + "out", attend("concat", weights.linear(name + "query", queries),
                                             weights.linear(name + "key", keys), 8, weights, name + "score."));
}

Tensor pct(const Weights& weights, const std::string& name, const Tensor& h) {
  return weights.linear(name + "second", at::elu(weights.linear(name + "first", h)));
}

// Two texts, the first with two targets.
struct Case {
  explicit Case(const char* model)
      : blueprint{
            make_config({{"model", model, "", {}}, {"embedding_size", "17", "", {}}, {"head_size", "16", "", {}}}),
            {Unit::kGivenTarget, Labels({"a", "b", "c"})},
            9} {
    batch.add(std::span(inputs).first(2), Windowing(blueprint.config));
    batch.add(std::span(inputs).last(1), Windowing(blueprint.config));
  }

  static Tensor embed(const Weights& weights, Tokens tokens) {
    return weights["embedding"].index_select(0, as_tensor(std::vector(tokens.begin(), tokens.end()))) * std::sqrt(17);
  }

  std::vector<int32_t> first{1, 2, 3, 4, 5}, second{6, 7, 8};
  std::vector<Input> inputs{{first, {0, 2}}, {first, {4, 5}}, {second, {1, 2}}};
  Blueprint blueprint;
  PackedBatch batch;
};

TEST_CASE("each attention score is its formula") {
  const std::string name = GENERATE("dot", "scaled_dot", "general", "cosine", "concat", "mlp");
  CAPTURE(name);
  const auto layer = make_attention_score(choice_named<ScoreFunction>(name).value_or(ScoreFunction::kMlp), 5);
  const Weights weights(*layer);
  const auto q = torch::randn({4, 10}).requires_grad_();
  const auto k = torch::randn({7, 10}).requires_grad_();
  auto inputs = weights.all.values();
  inputs.insert(inputs.end(), {q, k});
  const auto plain = torch::cat({attend(name, q.slice(0, 0, 1), k.slice(0, 0, 4), 2, weights, ""),
                                 attend(name, q.slice(0, 1), k.slice(0, 4), 2, weights, "")});
  test::check_same_function(layer->attend(q, k, k, {offsets_of({1, 3}), offsets_of({4, 3}), 2}), inputs, plain, inputs);
}

TEST_CASE("AEN's MHA and PCT are their formulas") {
  const AenAttention attention(ScoreFunction::kConcat, 19, 6);
  const Weights of_attention(attention);
  const auto keys = torch::randn({5, 19});
  const auto queries = torch::randn({2, 19});
  test::check_close(attention.forward(keys, offsets_of({5}), queries, offsets_of({2})),
                    mha(of_attention, "", keys, queries));

  const PointwiseTransform transform(19);
  const Weights of_transform(transform);
  test::check_close(transform.forward(keys), pct(of_transform, "", keys));
}

TEST_CASE("AEN is the paper's, though a text's targets share its pass") {
  const Case sample("aen");
  const Classifier model(sample.blueprint);
  const Weights weights(model);
  test::Tensors plain;
  for (const auto& [tokens, target] : sample.inputs) {
    const auto c = Case::embed(weights, tokens);
    const auto t = c.slice(0, target.begin, target.end);
    const auto hc = pct(weights, "context.", mha(weights, "intra.", c, c));
    const auto ht = pct(weights, "target.", mha(weights, "inter.", c, t));
    const auto hs = mha(weights, "specific.", hc, ht);
    plain.push_back(weights.linear("head", torch::cat({hc.mean(0), ht.mean(0), hs.mean(0)})));
  }
  test::check_same_function(model.forward(sample.batch).logits, weights.all.values(), torch::stack(plain),
                            weights.all.values());
}

TEST_CASE("rnn_attention is LibTorch's LSTM or GRU, under attention from the target's mean state") {
  Case sample("rnn_attention");
  sample.blueprint.config.rnn = GENERATE(RnnCell::kLstm, RnnCell::kGru);
  const Classifier model(sample.blueprint);
  const Weights weights(model);
  test::Tensors parameters;
  for (const int way : {0, 1}) {
    const std::string hidden = way == 0 ? "rnn.forward." : "rnn.backward.";
    parameters.insert(parameters.end(), {weights["rnn.input.weight"].chunk(2)[way], weights[hidden + "weight"],
                                         weights["rnn.input.bias"].chunk(2)[way], weights[hidden + "bias"]});
  }
  test::Tensors plain;
  for (const auto& [tokens, target] : sample.inputs) {
    const auto x = Case::embed(weights, tokens).unsqueeze(1);
    const auto zeros = torch::zeros({2, 1, 16});
    const auto all = sample.blueprint.config.rnn == RnnCell::kGru
                         ? std::get<0>(at::gru(x, zeros, parameters, true, 1, 0, true, true, false))
                         : std::get<0>(at::lstm(x, {zeros, zeros}, parameters, true, 1, 0, true, true, false));
    const auto states = all.squeeze(1);
    const auto query = states.slice(0, target.begin, target.end).mean(0, /*keepdim=*/true);
    plain.push_back(weights.linear("head", torch::cat({attend("mlp", query, states, 1, weights, "score."), query}, 1)));
  }
  test::check_same_function(model.forward(sample.batch).logits, weights.all.values(), torch::cat(plain),
                            weights.all.values());
}

}  // namespace
}  // namespace sentio
