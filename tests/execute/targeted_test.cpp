#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/catch_after_torch.h"
#include "support/trained.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using test::predict_one;

constexpr std::string_view kMixed = "the food was great but on day n we thought that the waiter was awful";

TEST_CASE("a model tells one target from another, alone or in company") {
  const auto keys = GENERATE(values<test::Keys>({{},
                                                 {{"mark_target", "true"}},
                                                 {{"pooling", "attention"}},
                                                 {{"model", "rnn_attention"}, {"rnn", "gru"}, {"head_size", "16"}}}));
  const test::Trained trained(keys, test::targeted_reviews(300));
  const auto predictor = trained.predictor();
  const auto both = predictor.predict(std::vector<Query>{{kMixed, {4, 8}}, {kMixed, {52, 58}}, {kMixed}});
  CHECK(both[0].value().label == 1);
  CHECK(both[1].value().label == 0);
  CHECK(both[2].is_empty());
  CHECK(std::abs(predict_one(predictor, kMixed, "waiter").value().scores[0] - both[1].value().scores[0]) < 1e-5);

  const auto report =
      test::evaluate_with(trained.scratch / "model", trained.scratch / "reviews.csv", test::job(trained.scratch));
  CHECK(report["mixed"]["rows"] > 200);
  CHECK(report["mixed"]["accuracy"] > 0.95);
}

TEST_CASE("the window of a long text keeps its target, and the explanation never removes it") {
  const test::Trained trained({}, test::targeted_reviews(300));
  std::string text;
  for (int i = 0; i < 200; ++i) text += "on day n we thought ";
  text += "the room was great but on day n we thought that the waiter was awful";
  const Query query{text, require_target(text, "waiter")};
  CHECK(trained.predictor().predict(std::array{query})[0].value().label == 0);
  CHECK(test::explain(trained.predictor(), query, 0, 1)[0].word == "awful");
  CHECK(trained.predictor().map_attention(query, 0, 0).keys.back() == "awful");
}

TEST_CASE("a file's summary is by target, whatever its case or number") {
  const test::Trained trained({}, test::targeted_reviews(300));
  const auto file = trained.scratch.write(
      "in.csv", "text,aspect\nthe view was great,view\nThe Views were awful,Views\nthe view was great,view\nno,room\n");
  test::Collector sink;
  const auto summary = predict_file(trained.predictor(), file, {}, {}, sink);
  CHECK((summary.counts == LabelCounts{{1, 2}, 1}));
  REQUIRE(summary.targets.entries().size() == 1);
  CHECK(summary.targets.entries()[0].target == "view");
  for (const auto& [one, many] : {std::pair{"battery", "Batteries"},
                                  {"dish", "dishes"},
                                  {"price", "prices"},
                                  {"cookie", "cookies"},
                                  {"glass", "glasses"},
                                  {"cheese", "cheeses"}}) {
    CHECK(target_key(one) == target_key(many));
  }
  CHECK(target_key("plan") != target_key("plane"));
}

TEST_CASE("word vectors start any model's embeddings, and aen's stay as they are") {
  const std::string model = GENERATE("aen", "rnn_attention", "transformer");
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::targeted_reviews(40));
  scratch.write("vectors.txt", "great 1 2 3 4 5 6 7 8\nawful 0 0 1 0 0 0 1 0\nsuperb 1 2 3 4 5 6 7 9\n");
  const auto config =
      test::job(scratch, {{"model", model}, {"word_vectors", "vectors.txt"}, {"epochs", "1"}, {"folds", "0"}});
  train(config);
  const Model loaded = load_for_prediction(config.model_dir, {}, /*maps_file=*/true);
  const auto vector_of = [&](std::string_view word) {
    return loaded.classifier->backbone().token_vectors()[loaded.tokenizer->encode(word)[0]].slice(0, 0, 8);
  };
  CHECK(std::abs(vector_of("superb")[7].item<float>() - 9) < 1e-5);
  CHECK(vector_of("great").allclose(torch::arange(1.0F, 9.0F)) == (model == "aen"));
}

TEST_CASE("a model and its data must agree about targets") {
  CHECK_THROWS_WITH(test::Trained(test::Keys{{"model", "aen"}}), ContainsSubstring("needs data with targets"));
  const test::Trained whole({{"model", "rnn_attention"}, {"head_size", "8"}});
  CHECK(predict_one(whole.predictor(), "the rice was awful").value().label == 0);
}

}  // namespace
}  // namespace sentio
