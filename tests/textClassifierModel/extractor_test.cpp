#include <catch2/generators/catch_generators.hpp>

#include "comparison.h"
#include "textClassifierModel/heads/span_head.h"

namespace sentio {
namespace {

Config small_config(const char* decoder) {
  return make_config({{"model", "extractor", "", {}},
                      {"decoder", decoder, "", {}},
                      {"decoder_layers", "2", "", {}},
                      {"head_size", "24", "", {}},
                      {"embedding_size", "16", "", {}}});
}

// With weights large enough for it to find targets at random.
struct RandomHead {
  explicit RandomHead(const ModelConfig& config) : head(config, config.embedding_size, 3, owner) {
    torch::manual_seed(1);
    for (const auto& weight : owner.parameters()) {
      if (weight.dim() > 1) weight.detach().normal_(0, 0.3);
    }
  }

  static Features features_of(const PackedBatch& batch) { return {torch::randn({std::ssize(batch.tokens), 16})}; }

  torch::nn::Module owner;
  SpanHead head;
};

struct Decoding {
  explicit Decoding(const char* kind) : decoder(make_decoder(small_config(kind))) {
    torch::manual_seed(2);
    for (const auto& weight : decoder->parameters()) weight.detach().normal_(0, 0.3);
    source = torch::randn({12, 24});
    inputs = torch::randn({12, 24});
  }

  Decoder::Cache start() const { return decoder->start(source, test::offsets_of({5, 1, 6})); }
  Tensor all_at_once(const Tensor& steps) const {
    return decoder->forward(steps, test::offsets_of({4, 1, 7}), start(), {});
  }

  std::shared_ptr<Decoder> decoder;
  Tensor source, inputs;
};

TEST_CASE("no decoder position sees a later one, or another text's") {
  const Decoding decoding(GENERATE("transformer", "gru"));
  const auto inputs = decoding.inputs.clone().requires_grad_();
  const auto states = decoding.all_at_once(inputs);
  const std::array first_of_text{0, 0, 0, 0, 4, 5, 5, 5, 5, 5, 5, 5};
  for (int64_t step = 0; step < 12; ++step) {
    const auto slopes = torch::autograd::grad({states[step]}, {inputs}, {torch::randn({24})}, /*retain_graph=*/true)[0];
    for (int64_t other = 0; other < 12; ++other) {
      CAPTURE(step, other);
      CHECK(slopes[other].ne(0).any().item<bool>() == (other >= first_of_text[step] && other <= step));
    }
  }
}

TEST_CASE("a decoder's cached steps agree with one uncached pass, as texts end") {
  const Decoding decoding(GENERATE("transformer", "gru"));
  const auto expected = decoding.all_at_once(decoding.inputs);
  auto cache = decoding.start();
  const auto check_step = [&](const std::vector<int64_t>& rows) {
    test::check_close(decoding.decoder->step(ops::take(decoding.inputs, as_tensor(rows)), cache),
                      ops::take(expected, as_tensor(rows)));
  };
  check_step({0, 4, 5});
  cache.keep({0, 2});
  for (const int64_t step : {1, 2, 3}) check_step({step, 5 + step});
  cache.keep({1});
  for (const int64_t row : {9, 10, 11}) check_step({row});
}

TEST_CASE("a batch with no target at all teaches nothing about labels") {
  const Config config = small_config(GENERATE("transformer", "gru"));
  const RandomHead extractor(config);
  PackedBatch batch;
  batch.add(std::vector{3, 4, 5}, Windowing(config));
  const auto head = extractor.owner.named_parameters()["head.weight"];
  torch::full_like(head, NAN);  // so that memory which is left unwritten shows
  const auto slopes = torch::autograd::grad(
      extractor.head.losses(RandomHead::features_of(batch), batch, {torch::zeros({0, 3})}), {head})[0];
  CHECK(slopes.eq(0).all().item<bool>());
}

TEST_CASE("whatever its weights, an extractor writes well-formed spans, and the same again without its cache") {
  const Config config = small_config(GENERATE("transformer", "gru"));
  const RandomHead extractor(config);
  const Windowing windowing(config, GENERATE(std::optional<SpecialTokens>(), std::optional(SpecialTokens{1, 2})));
  PackedBatch batch;
  for (uint64_t text = 0; text < 40; ++text) {
    std::vector<int32_t> tokens(1 + mix(text) % 30);
    for (size_t i = 0; i < tokens.size(); ++i) tokens[i] = static_cast<int32_t>(mix(text, i) % 50);
    batch.add(tokens, windowing);
  }
  std::vector<Break>& breaks = batch.breaks;
  breaks.resize(batch.tokens.size());
  for (size_t i = 0; i < breaks.size(); ++i) breaks[i] = chance(mix(i), 0.7) ? Break::kWord : Break::kNone;

  const Features features = RandomHead::features_of(batch);
  const auto found = extractor.head.predict(features, batch).spans;
  REQUIRE(found.size() > 15);
  const auto labels = extractor.head.forced_label_logits(features, batch, found).argmax(1);
  for (size_t i = 0; i < found.size(); ++i) {
    const auto content = batch.content_of(found[i].text);
    CHECK((content.begin <= found[i].begin && found[i].begin < found[i].end && found[i].end <= content.end));
    CHECK((i == 0 || found[i - 1].end <= found[i].begin));
    CHECK(breaks[found[i].begin] == Break::kWord);
    CHECK((found[i].end == content.end || breaks[found[i].end] == Break::kWord));
    CHECK(labels[i].item<int64_t>() == found[i].label);
  }
}

}  // namespace
}  // namespace sentio
