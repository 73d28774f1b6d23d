#include "textClassifierModel/transformer.h"

namespace sentio {
namespace {

// Of the n-grams' linear model, in the final logits.
constexpr double kLinearShare = 0.4;

}  // namespace

Transformer::Transformer(const ModelConfig& config, int64_t vocabulary_size, int64_t labels,
                         const std::shared_ptr<const NgramCounts>& ngrams)
    : config_(config),
      embedding_(register_parameter("embedding", torch::empty({vocabulary_size, config.embedding_size}))),
      positions_(sinusoids(config.sentence_size, config.embedding_size)),
      encoder_(register_module("encoder", std::make_shared<Encoder>(config))),
      head_(register_module("head", make_linear(config.embedding_size, labels))) {
  if (ngrams) ngrams_ = register_module("ngrams", std::make_shared<NgramEvidence>(ngrams, config.embedding_size));
}

// The linear model trains apart: under one loss it would learn the training texts by heart, and starve the encoder.
std::vector<Tensor> Transformer::training_logits(const PackedBatch& batch) const {
  const auto evidence = ngrams_ ? ngrams_->forward(batch) : NgramEvidence::Output{};
  auto x = embed(batch);  // [T, D]
  if (ngrams_) x += evidence.by_token;
  const auto noise = batch.is_for_training() ? as_tensor(batch.noise) : Tensor();
  const auto states = encoder_->forward(x, as_tensor(batch.window_offsets), noise);  // [T, D]
  const auto logits = ops::linear(pool(states, batch), *head_);                      // [B, labels]
  return ngrams_ ? std::vector{logits, evidence.logits} : std::vector{logits};
}

Tensor Transformer::forward(const PackedBatch& batch) const {
  const auto logits = training_logits(batch);
  return ngrams_ ? logits[0].lerp(logits[1], kLinearShare) : logits[0];
}

Tensor Transformer::embed(const PackedBatch& batch) const {
  const int64_t count = std::ssize(batch.tokens);
  const double scale = std::sqrt(config_.embedding_size) / (batch.is_for_training() ? 1 - config_.token_dropout : 1);
  // A bag for each token, which is empty if the token is dropped.
  std::vector<int64_t> offsets{0};
  std::vector<int64_t> rows;
  for (int64_t token = 0; token < count; ++token) {
    if (!batch.drops(token, 0, config_.token_dropout)) rows.push_back(batch.tokens[token]);
    offsets.push_back(std::ssize(rows));
  }
  const ops::Bags bags{as_tensor(offsets), as_tensor(rows), torch::full({std::ssize(rows)}, scale)};
  return ops::sum_bags(embedding_, bags).add_(positions_.index_select(0, as_tensor(batch.positions)));
}

// Over all of a text's windows.
Tensor Transformer::pool(const Tensor& states, const PackedBatch& batch) const {
  const auto offsets = as_tensor(batch.text_offsets);
  return config_.pooling == "max" ? ops::max_pool(states, offsets) : ops::mean_pool(states, offsets);
}

void Transformer::initialise() {
  for (const auto& module : modules(/*include_self=*/false)) {
    if (auto* layer = module->as<AffineLayer>()) layer->initialise();
  }
  embedding_.detach().normal_(0, 0.1 / std::sqrt(config_.embedding_size));
}

double Transformer::rate_factor(const std::string& parameter, const TrainingConfig& /*config*/) const {
  // Beside the n-grams' evidence, embeddings have little left to learn but the training texts themselves.
  if (parameter == "embedding") return ngrams_ ? 0.125 : 1;
  return parameter == "ngrams.linear" ? ngrams_->linear_rate_factor() : 1;
}

}  // namespace sentio
