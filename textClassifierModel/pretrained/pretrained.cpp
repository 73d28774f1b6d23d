#include "textClassifierModel/pretrained/pretrained.h"

#include <fmt/format.h>

namespace sentio {
namespace {

// The windows of a very long text pass through the encoder in runs of this many tokens, to bound memory.
constexpr int64_t kRunTokens = 4096;

constexpr std::string_view kLayerPrefix = "encoder.";

// A layer's parts: our name, BERT's and DistilBERT's. The first three are thirds of one matrix here.
constexpr std::array<std::array<const char*, 3>, 8> kLayerParts{{
    {"qkv", "attention.self.query", "attention.q_lin"},
    {"qkv", "attention.self.key", "attention.k_lin"},
    {"qkv", "attention.self.value", "attention.v_lin"},
    {"attention_out", "attention.output.dense", "attention.out_lin"},
    {"attention_norm", "attention.output.LayerNorm", "sa_layer_norm"},
    {"up", "intermediate.dense", "ffn.lin1"},
    {"down", "output.dense", "ffn.lin2"},
    {"feed_forward_norm", "output.LayerNorm", "output_layer_norm"},
}};

Tensor look_up(const Tensor& table, const Tensor& rows) {
  return ops::sum_bags(table, {torch::arange(rows.size(0) + 1), rows, torch::ones({rows.size(0)})});
}

}  // namespace

Pretrained::Pretrained(const Architecture& architecture, const ModelConfig& config, int64_t labels)
    : family_(*architecture.family),
      layers_(config.num_layers),
      first_position_(architecture.first_position),
      epsilon_(architecture.epsilon),
      embedding_norm_(register_module("embedding_norm", make_norm(architecture.embedding_width))),
      encoder_(
          register_module("encoder", std::make_shared<Encoder>(config, LayerStyle{architecture.activation, epsilon_}))),
      dense_(register_module("head_dense", make_linear(config.embedding_size, config.embedding_size))),
      out_(register_module("head_out", make_linear(config.embedding_size, labels))) {
  const auto table = [&](const char* name, int64_t rows) {
    return rows == 0 ? Tensor() : register_parameter(name, torch::empty({rows, architecture.embedding_width}));
  };
  words_ = table("word_embeddings", architecture.vocabulary_size);
  positions_ = table("position_embeddings", architecture.positions);
  token_types_ = table("token_type_embeddings", architecture.token_types);
  task_types_ = table("task_type_embeddings", architecture.task_types);
  if (architecture.embedding_width != config.embedding_size) {
    projection_ = register_module("projection", make_linear(architecture.embedding_width, config.embedding_size));
  }
}

Tensor Pretrained::forward(const PackedBatch& batch) const {
  const auto& starts = batch.window_offsets;
  const auto window_at = [&](int64_t token) { return std::ranges::lower_bound(starts, token) - starts.begin(); };
  std::vector<Tensor> runs;
  for (int64_t first = 0, end = 0; first + 1 < std::ssize(starts); first = end) {
    end = window_at(std::min(starts[first] + kRunTokens, starts.back()));
    runs.push_back(first_states(batch, first, end));
  }
  std::vector<int64_t> windows_of_texts;
  windows_of_texts.reserve(batch.text_offsets.size());
  for (const int64_t token : batch.text_offsets) windows_of_texts.push_back(window_at(token));

  const auto pooled = ops::linear(ops::mean_pool(torch::cat(runs), as_tensor(windows_of_texts)), *dense_);  // [B, D]
  if (family_.head_activation == Family::Head::kTanh) return ops::linear(pooled.tanh(), *out_);
  return ops::linear(family_.head_activation == Family::Head::kRelu ? pooled.relu() : at::gelu(pooled), *out_);
}

// The last state of each window's first token: [windows, D].
Tensor Pretrained::first_states(const PackedBatch& batch, int64_t first_window, int64_t end_window) const {
  const int64_t begin = batch.window_offsets[first_window];
  const auto part = [&](const auto& values) {
    return as_tensor(values).slice(0, begin, batch.window_offsets[end_window]);
  };
  const auto offsets = as_tensor(batch.window_offsets).slice(0, first_window, end_window + 1) - begin;
  const auto x = embed(part(batch.tokens).to(at::kLong), part(batch.positions) + first_position_);
  return encoder_->first_states(x, offsets, batch.is_for_training() ? part(batch.noise) : Tensor());
}

Tensor Pretrained::embed(const Tensor& tokens, const Tensor& positions) const {
  auto others = look_up(positions_, positions);
  for (const auto& types : {token_types_, task_types_}) {
    if (types.defined()) others = others + types[0];
  }
  const auto x = ops::add_norm(look_up(words_, tokens), others, *embedding_norm_, {}, epsilon_);
  return projection_ ? ops::linear(x, *projection_) : x;
}

void Pretrained::initialise() {
  dense_->initialise();
  out_->initialise();
}

// The lower a layer, the more general what it knows, and the less it should move.
double Pretrained::rate_factor(const std::string& parameter, const TrainingConfig& config) const {
  if (parameter.starts_with("head_")) return 1;
  const int height = parameter.starts_with(kLayerPrefix) ? std::stoi(parameter.substr(kLayerPrefix.size())) + 1 : 0;
  if (config.frozen_layers > 0 && height <= config.frozen_layers) return 0;
  return std::pow(config.layer_decay, layers_ - height);
}

NamedTensors Pretrained::weights() const {
  const NamedTensors ours = Classifier::weights();
  NamedTensors theirs;
  const auto in_encoder = [&](std::string_view name) { return fmt::format("{}.{}", family_.prefix, name); };
  const auto add_layer = [&](const std::string& our_name, std::string_view their_name, int64_t third = -1) {
    for (const std::string part : {".weight", ".bias"}) {
      const auto& whole = ours.at(our_name + part);
      theirs[std::string(their_name) + part] = third < 0 ? whole : whole.chunk(3)[third];
    }
  };
  for (const auto& [name, table] : ours) {
    if (name.ends_with("_embeddings")) theirs[in_encoder("embeddings." + name + ".weight")] = table;
  }
  add_layer("embedding_norm", in_encoder("embeddings.LayerNorm"));
  if (projection_) add_layer("projection", in_encoder("embeddings_project"));
  const bool is_distilled = family_.prefix == "distilbert";
  for (int64_t layer = 0; layer < layers_; ++layer) {
    for (int64_t part = 0; part < std::ssize(kLayerParts); ++part) {
      const auto [our_name, bert, distilled] = kLayerParts[part];
      const auto their_name = fmt::format("{}.layer.{}.{}", is_distilled ? "transformer" : "encoder", layer,
                                          is_distilled ? distilled : bert);
      add_layer(fmt::format("{}{}.{}", kLayerPrefix, layer, our_name), in_encoder(their_name), part < 3 ? part : -1);
    }
  }
  add_layer("head_dense", family_.head_dense);
  add_layer("head_out", family_.head_out);
  return theirs;
}

}  // namespace sentio
