#include "textClassifierModel/backbones/pretrained_encoder.h"

#include <fmt/format.h>

namespace sentio {
namespace {

// The windows of a very long text pass through the encoder in runs of this many tokens, to bound memory.
constexpr int64_t kRunTokens = 4096;

// Dense Adam's momentum moves a rare word's row for many steps. Our sparse update moves it once, so its rate is higher.
constexpr double kWordRateFactor = 25;

constexpr uint32_t kEmbeddingSite = 0x5BD1E995;

constexpr std::string_view kLayerPrefix = "encoder.";

Tensor look_up(const Tensor& table, const Tensor& rows) {
  return ops::sum_bags(table, {torch::arange(rows.size(0) + 1), rows, torch::ones({rows.size(0)})});
}

}  // namespace

PretrainedEncoder::PretrainedEncoder(const Blueprint& blueprint, torch::nn::Module& owner)
    : Backbone(blueprint, owner),
      family_(blueprint.architecture->family),
      layers_(blueprint.config.num_layers),
      first_position_(blueprint.architecture->shape.first_position),
      epsilon_(blueprint.architecture->shape.norm_epsilon),
      dropout_rate_(blueprint.config.dropout_rate) {
  const EncoderShape& shape = blueprint.architecture->shape;
  const int64_t embedding_width = shape.embedding_width;
  const auto table = [&](const char* name, int64_t rows) {
    return rows == 0 ? Tensor() : owner.register_parameter(name, torch::empty({rows, embedding_width}));
  };
  words_ = table("word_embeddings", shape.vocabulary_size);
  positions_ = table("position_embeddings", shape.positions);
  token_types_ = table("token_type_embeddings", shape.token_types);
  task_types_ = table("task_type_embeddings", shape.task_types);
  embedding_norm_ = owner.register_module("embedding_norm", make_norm(embedding_width));
  const LayerStyle style{shape.activation, epsilon_};
  encoder_ = owner.register_module("encoder", std::make_shared<Encoder>(blueprint.config, style));
  if (embedding_width != width())
    projection_ = owner.register_module("projection", make_linear(embedding_width, width()));
}

Tensor PretrainedEncoder::in_runs(const PackedBatch& batch, Pass pass) const {
  const auto dropout_seeds = dropout_seeds_of(batch);
  const auto embedded = embed(as_tensor(batch.tokens).to(at::kLong), as_tensor(batch.positions) + first_position_);
  const auto x = marked(ops::dropout(embedded, {dropout_seeds, kEmbeddingSite, dropout_rate_}), batch);
  const auto& starts = batch.window_offsets;
  if (starts.back() <= kRunTokens) return std::invoke(pass, *encoder_, x, as_tensor(starts), dropout_seeds);

  std::vector<Tensor> runs;
  for (int64_t first = 0, end = 0; first < batch.windows(); first = end) {
    end = batch.window_at(std::min(starts[first] + kRunTokens, starts.back()));
    const auto part = [&](const Tensor& rows) {
      return rows.defined() ? rows.slice(0, starts[first], starts[end]) : rows;
    };
    const auto offsets = as_tensor(starts).slice(0, first, end + 1) - starts[first];
    runs.push_back(std::invoke(pass, *encoder_, part(x), offsets, part(dropout_seeds)));
  }
  return torch::cat(runs);
}

Tensor PretrainedEncoder::embed(const Tensor& tokens, const Tensor& positions) const {
  auto others = look_up(positions_, positions);
  for (const auto& types : {token_types_, task_types_}) {
    if (types.defined()) others = others + types[0];
  }
  const auto x = ops::add_norm(look_up(words_, tokens), others, *embedding_norm_, {}, epsilon_);
  return projection_ ? ops::linear(x, *projection_) : x;
}

Tensor PretrainedEncoder::token_vectors() const {
  return at::layer_norm(words_.detach(), {words_.size(1)});
}

// The lower a layer, the more general what it knows, and the less it should move.
double PretrainedEncoder::rate_factor(const std::string& parameter, const TrainingConfig& config) const {
  const int height = parameter.starts_with(kLayerPrefix) ? std::stoi(parameter.substr(kLayerPrefix.size())) + 1 : 0;
  if (config.frozen_layers > 0 && height <= config.frozen_layers) return 0;
  return std::pow(config.layer_decay, layers_ - height) * (parameter == "word_embeddings" ? kWordRateFactor : 1);
}

StoredNames PretrainedEncoder::stored_names() const {
  const auto in_encoder = [&](std::string_view name) { return fmt::format("{}.{}", family_.prefix, name); };
  StoredNames names;
  for (const char* table : {"word", "position", "token_type", "task_type"}) {
    names[fmt::format("{}_embeddings", table)] = {in_encoder(fmt::format("embeddings.{}_embeddings.weight", table))};
  }
  store_as(names, "embedding_norm", in_encoder("embeddings.LayerNorm"));
  store_as(names, "projection", in_encoder("embeddings_project"));
  const LayerNames& theirs = family_.layer;
  for (int64_t layer = 0; layer < layers_; ++layer) {
    const auto store = [&](std::string_view our_part, std::string_view their_part) {
      store_as(names, fmt::format("{}{}.{}", kLayerPrefix, layer, our_part),
               in_encoder(fmt::format("{}.{}.{}", theirs.stack, layer, their_part)));
    };
    for (const auto third : theirs.query_key_value) store("qkv", third);
    store("attention_out", theirs.attention_out);
    store("attention_norm", theirs.attention_norm);
    store("up", theirs.up);
    store("down", theirs.down);
    store("feed_forward_norm", theirs.feed_forward_norm);
  }
  return names;
}

}  // namespace sentio
