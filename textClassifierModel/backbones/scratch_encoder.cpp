#include "textClassifierModel/backbones/scratch_encoder.h"

namespace sentio {

WordEmbeddings::WordEmbeddings(const Blueprint& blueprint, torch::nn::Module& owner)
    : Backbone(blueprint, owner),
      token_dropout_(blueprint.config.token_dropout),
      embedding_(owner.register_parameter("embedding", torch::empty({blueprint.vocabulary_size, width()}))) {}

Backbone::Encoded WordEmbeddings::encode(const PackedBatch& batch) const {
  const double scale = std::sqrt(width()) / (batch.is_for_training() ? 1 - token_dropout_ : 1);
  // A bag for each token, which is empty if the token is dropped.
  std::vector<int64_t> offsets{0};
  std::vector<int64_t> rows;
  for (int64_t token = 0; token < std::ssize(batch.tokens); ++token) {
    if (!batch.drops(token, 0, token_dropout_)) rows.push_back(batch.tokens[token]);
    offsets.push_back(std::ssize(rows));
  }
  const ops::Bags bags{as_tensor(offsets), as_tensor(rows), torch::full({std::ssize(rows)}, scale)};
  return {marked(ops::sum_bags(embedding_, bags), batch)};
}

void WordEmbeddings::initialise(const Tensor& word_vectors) {
  embedding_.detach().normal_(0, 0.1 / std::sqrt(width()));
  Backbone::initialise(word_vectors);
  if (word_vectors.defined()) start_from(word_vectors);
}

void WordEmbeddings::start_from(const Tensor& vectors) {
  const auto rows = vectors.ne(0).any(1).nonzero().flatten();
  auto known = vectors.index_select(0, rows);
  if (known.size(1) > width()) {
    known -= known.mean(0);
    const auto components = std::get<1>(at::linalg_eigh(known.t().mm(known)));  // the strongest last
    known = known.mm(components.slice(1, -width()));
  }
  embedding_.detach().slice(1, 0, known.size(1)).index_copy_(0, rows, known / std::sqrt(width()));
}

double WordEmbeddings::rate_factor(const std::string& /*parameter*/, const TrainingConfig& config) const {
  return config.frozen_vectors ? 0 : 1;
}

ScratchEncoder::ScratchEncoder(const Blueprint& blueprint, torch::nn::Module& owner)
    : WordEmbeddings(blueprint, owner),
      positions_(sinusoids(blueprint.config.sentence_size, width())),
      encoder_(owner.register_module("encoder", std::make_shared<Encoder>(blueprint.config))) {
  if (blueprint.ngrams) {
    ngrams_ = owner.register_module("ngrams", std::make_shared<NgramEvidence>(blueprint.ngrams, width()));
  }
}

Backbone::Encoded ScratchEncoder::encode(const PackedBatch& batch) const {
  const auto evidence = ngrams_ ? ngrams_->forward(batch) : NgramEvidence::Output{};
  auto x = WordEmbeddings::encode(batch).states;
  x += ops::to_device_of(x, ops::take(positions_, as_tensor(batch.positions)));
  if (ngrams_) x += evidence.by_token;
  return {encoder_->forward(x, as_tensor(batch.window_offsets), dropout_seeds_of(batch)), evidence.logits};
}

double ScratchEncoder::rate_factor(const std::string& parameter, const TrainingConfig& config) const {
  if (parameter == "embedding" && config.frozen_vectors) return 0;
  // With n-gram features, embeddings that move at the full rate mostly overfit.
  if (parameter == "embedding") return ngrams_ ? 0.125 : 1;
  return parameter == "ngrams.linear" ? ngrams_->linear_rate_factor() : 1;
}

}  // namespace sentio
