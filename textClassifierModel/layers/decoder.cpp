#include "textClassifierModel/layers/decoder.h"

#include "textClassifierModel/layers/attention_score.h"

namespace sentio {
namespace {

constexpr double kNormEpsilon = 1e-5;

// Post-norm: masked self-attention, attention over the encoder's states, feed-forward; each with residual and norm.
class DecoderLayer : public torch::nn::Module {
 public:
  DecoderLayer(const ModelConfig& config, int index)
      : index_(index), width_(config.head_size), heads_(std::gcd(width_, 4)), dropout_rate_(config.dropout_rate) {}

  // The keys and values of the encoder's states: [T, 2W].
  Tensor source_of(const Tensor& states) const { return ops::linear(states, *source_kv_); }

  // With a `past` [texts, steps, 2W], x is one more step of each text, and its keys and values join that.
  Tensor forward(const Tensor& x, const Tensor& offsets, const Decoder::Cache& cache, Tensor* past,
                 const Tensor& dropout_seeds) const {
    auto own = ops::linear(x, *own_kv_);
    ops::AttentionLayout masked{offsets, offsets, heads_, /*causal=*/true};
    if (past) {
      *past = torch::cat({*past, own.unsqueeze(1)}, 1);
      own = past->flatten(0, 1);
      masked.key_offsets = offsets * past->size(1);
    }
    const auto add = [&](const Tensor& update, const Tensor& residual, int sublayer) {
      const ops::Dropout dropout{dropout_seeds, site_above_encoder(3 * index_ + sublayer), dropout_rate_};
      return ops::add_norm(update, residual, *norms_[sublayer], dropout, kNormEpsilon);
    };
    const auto after_self = add(attend(x, *own_query_, own, masked, *own_out_), x, 0);
    const ops::AttentionLayout across{offsets, cache.source_offsets, heads_};
    const auto after_cross =
        add(attend(after_self, *source_query_, cache.source[index_], across, *source_out_), after_self, 1);
    return add(ops::feed_forward(after_cross, *up_, *down_, ops::Activation::kRelu), after_cross, 2);
  }

 private:
  static Tensor attend(const Tensor& x, const ops::Affine& query, const Tensor& keys_and_values,
                       const ops::AttentionLayout& layout, const ops::Affine& out) {
    const auto kv = keys_and_values.chunk(2, 1);
    return ops::linear(ops::attention(ops::linear(x, query), kv[0], kv[1], layout), out);
  }

  std::shared_ptr<AffineLayer> linear(const char* name, int64_t widths_in, int64_t widths_out) {
    return register_module(name, make_linear(widths_in * width_, widths_out * width_));
  }
  std::shared_ptr<AffineLayer> norm(const char* name) { return register_module(name, make_norm(width_)); }

  int index_;
  int64_t width_;
  int64_t heads_;
  double dropout_rate_;
  std::shared_ptr<AffineLayer> own_query_ = linear("own_query", 1, 1), own_kv_ = linear("own_kv", 1, 2),
                               own_out_ = linear("own_out", 1, 1);
  std::shared_ptr<AffineLayer> source_query_ = linear("source_query", 1, 1), source_kv_ = linear("source_kv", 1, 2),
                               source_out_ = linear("source_out", 1, 1);
  std::shared_ptr<AffineLayer> up_ = linear("up", 1, 2), down_ = linear("down", 2, 1);
  std::array<std::shared_ptr<AffineLayer>, 3> norms_{norm("own_norm"), norm("source_norm"), norm("feed_forward_norm")};
};

class TransformerDecoder : public Decoder {
 public:
  explicit TransformerDecoder(const ModelConfig& config) {
    for (int index = 0; index < config.decoder_layers; ++index) {
      layers_.push_back(register_module(std::to_string(index), std::make_shared<DecoderLayer>(config, index)));
    }
  }

  Tensor step(const Tensor& inputs, Cache& cache) const override {
    const auto offsets = cache.step_offsets();
    auto x = inputs;
    for (size_t i = 0; i < layers_.size(); ++i) x = layers_[i]->forward(x, offsets, cache, &cache.past[i], {});
    return x;
  }

  Tensor forward(const Tensor& inputs, const Tensor& offsets, Cache cache, const Tensor& dropout_seeds) const override {
    auto x = inputs;
    for (const auto& layer : layers_) x = layer->forward(x, offsets, cache, nullptr, dropout_seeds);
    return x;
  }

  std::vector<Tensor> attention_to_source(const ops::AttentionRecord& record) const override {
    std::vector<Tensor> every_second;
    for (size_t i = 1; i < record.weights.size(); i += 2) every_second.push_back(record.weights[i]);
    return every_second;
  }

 private:
  void fill(Cache& cache, const Tensor& states) const override {
    for (const auto& layer : layers_) {
      cache.source.push_back(layer->source_of(states));
      cache.past.push_back(states.new_empty({std::ssize(cache.active), 0, 2 * states.size(1)}));
    }
  }

  std::vector<std::shared_ptr<DecoderLayer>> layers_;
};

// At each step the last state queries the encoder's, and their sum joins the input.
class GruDecoder : public Decoder {
 public:
  explicit GruDecoder(const ModelConfig& config)
      : score_(register_module("score", make_attention_score(config.attention_score, config.head_size))),
        input_(register_module("input", make_linear(2L * config.head_size, 3L * config.head_size))),
        hidden_(register_module("hidden", make_linear(config.head_size, 3L * config.head_size))) {}

  Tensor step(const Tensor& inputs, Cache& cache) const override {
    Tensor& state = cache.past[0];
    const auto context =
        score_->attend(state, cache.source[0], cache.source[0], {cache.step_offsets(), cache.source_offsets});
    const auto from_input = ops::linear(torch::cat({inputs, context}, 1), *input_);
    state = ops::step_cell(ops::Cell::kGru, from_input, ops::linear(state, *hidden_), {state}).state;
    return state;
  }

  Tensor forward(const Tensor& inputs, const Tensor& offsets, Cache cache,
                 const Tensor& /*dropout_seeds*/) const override {
    const auto* starts = offsets.const_data_ptr<int64_t>();
    std::vector<Tensor> states;
    std::vector<Tensor> places;
    for (int64_t done = 0; !cache.active.empty(); ++done) {
      std::vector<int64_t> rows;
      std::vector<int64_t> unfinished;
      for (const int64_t text : cache.active) {
        if (starts[text] + done + 1 < starts[text + 1]) unfinished.push_back(std::ssize(rows));
        rows.push_back(starts[text] + done);
      }
      places.push_back(as_tensor(rows));
      states.push_back(step(ops::take(inputs, places.back()), cache));
      cache.keep(unfinished);
    }
    return ops::take(torch::cat(states), torch::cat(places).argsort());
  }

  std::vector<Tensor> attention_to_source(const ops::AttentionRecord& record) const override {
    return {torch::cat(record.weights, 1)};
  }

 private:
  void fill(Cache& cache, const Tensor& states) const override {
    cache.source = {states};
    cache.past = {ops::mean_pool(states, cache.source_offsets).tanh()};
  }

  std::shared_ptr<AttentionScore> score_;
  std::shared_ptr<AffineLayer> input_, hidden_;
};

}  // namespace

void Decoder::Cache::keep(const std::vector<int64_t>& rows) {
  if (rows.size() == active.size()) return;
  for (Tensor& layer : past) layer = ops::take(layer, as_tensor(rows));
  for (size_t i = 0; i < rows.size(); ++i) active[i] = active[rows[i]];
  active.resize(rows.size());
}

Tensor Decoder::Cache::step_offsets() const {
  std::vector<int64_t> offsets(source_offsets.size(0));
  for (const int64_t text : active) offsets[text + 1] = 1;
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return as_tensor(offsets);
}

Decoder::Cache Decoder::start(const Tensor& states, const Tensor& offsets) const {
  Cache cache{offsets, {}, {}, std::vector<int64_t>(offsets.size(0) - 1)};
  std::ranges::iota(cache.active, 0);
  fill(cache, states);
  return cache;
}

std::shared_ptr<Decoder> make_decoder(const ModelConfig& config) {
  if (config.decoder == DecoderKind::kGru) return std::make_shared<GruDecoder>(config);
  return std::make_shared<TransformerDecoder>(config);
}

}  // namespace sentio
