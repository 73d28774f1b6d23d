#include "execute/jobs/predict.h"

#include <catch2/generators/catch_generators.hpp>

#include "getConfig/input_error.h"
#include "support/trained.h"

namespace sentio {
namespace {

using test::predict_one;

constexpr int kNegative = 0;
constexpr int kPositive = 1;

std::string repeat(std::string_view piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += piece;
  return text;
}

TEST_CASE("a text's scores do not depend on its company") {
  const test::Trained trained({{"preset", GENERATE("fast", "article")}, {"epochs", "1"}});
  const auto predictor = trained.predictor();
  std::vector<std::string> texts{"", "\u200B"};
  for (int i = 0; i < 90; ++i) texts.push_back(repeat("the 房间 was ", i * i % 41) + (i % 2 == 0 ? "great" : "awful"));
  std::vector<Query> queries;
  queries.reserve(texts.size());
  for (const auto& text : texts) queries.push_back({text});
  const auto together = predictor.predict(queries);
  CHECK((together[0].is_empty() && together[1].is_empty()));
  for (size_t i = 2; i < texts.size(); ++i) {
    REQUIRE(std::abs(predict_one(predictor, texts[i] + "\n").value().scores[0] - together[i].value().scores[0]) < 1e-6);
  }
}

TEST_CASE("a verdict in the last sentence of a very long text counts, unless texts are cut") {
  const test::Trained trained;
  const auto filler = repeat("we ate rice on monday the room was 房间 ", 300);
  CHECK(predict_one(trained.predictor(), filler + "awful").value().label == kNegative);
  CHECK(predict_one(trained.predictor(), filler + "great").value().label == kPositive);

  const auto cutting = trained.predictor({{"long_text", "truncate"}});
  CHECK(predict_one(cutting, filler + "awful").is_truncated);
  CHECK(predict_one(cutting, filler + "awful").value().scores == predict_one(cutting, filler + "great").value().scores);
}

TEST_CASE("the explanation points at the deciding word, by code points") {
  const test::Trained trained;
  const auto padding = repeat("we ate rice ", GENERATE(0, 3));
  const auto text = padding + "房间 was ＡＷＦＵＬ on monday";
  const auto influences = test::explain(trained.predictor(), {text}, kNegative, 3);
  REQUIRE(influences.size() == 3);
  CHECK(influences[0].word == "ＡＷＦＵＬ");
  CHECK(influences[0].offset == std::ssize(padding) + 7);
  CHECK(influences[0].weight > 1);
}

TEST_CASE("every word of a text of several passages is weighed") {
  const test::Trained trained;
  const auto text = repeat("we ate rice ", 2000) + "awful";
  const auto influences = test::explain(trained.predictor(), {text}, kNegative, 9999);
  CHECK(influences.size() == 6001);
  CHECK(std::ranges::max(influences, {}, &Influence::offset).weight > 0.3);
}

TEST_CASE("rows are marked when the model is out of its depth, or the target out of reach") {
  const test::Trained trained({{"folds", "3"}});
  const auto marks = [&](const std::string& target) {
    Chunk chunk;
    chunk.queries = {{"the room was great"}, {"great, замечательно хорошо"}};
    test::Collector sink;
    predict_rows(trained.predictor(), {}, std::move(chunk), test::job(trained.scratch, {{"target_accuracy", target}}),
                 sink);
    return std::vector{sink.predictions.at(0).needs_review, sink.predictions.at(1).needs_review};
  };
  CHECK(marks("0.9") == std::vector{false, true});
  CHECK(marks("0.9999") == std::vector{true, true});
}

TEST_CASE("a threshold for recall catches that share of new rows") {
  const auto logits_of_row = [](uint64_t row) { return Logits{static_cast<float>(mix(row) % 1000) / 200, 2}; };
  std::vector<Logits> held_out(2000);
  for (size_t row = 0; row < held_out.size(); ++row) held_out[row] = logits_of_row(row);
  const Calibration calibration = calibrate(held_out, std::vector<int32_t>(held_out.size(), 0));
  for (const double recall : {0.5, 0.9, 0.99}) {
    double caught = 0;
    for (uint64_t row = 2000; row < 6000; ++row) {
      if (softmax(logits_of_row(row), calibration.temperature)[0] >= calibration.threshold_for(0, recall)) ++caught;
    }
    CHECK(std::abs(caught / 4000 - recall) < 0.03);
  }
  CHECK(calibration.threshold_for(1, 0.5) == 0);
}

TEST_CASE("a target for recall marks the label's rows, or all if too few were held out") {
  const test::Trained trained;
  const auto marked = [&](const std::string& target) {
    const Config config = test::job(trained.scratch, {{"target_recall", target}});
    const Path file = trained.scratch.write("new.csv", test::easy_reviews(300, 1));
    test::Collector sink;
    return predict_file(trained.predictor(), file, config, config, sink).to_review;
  };
  CHECK(marked("Negative = 0.8") >= 60);
  CHECK(marked("Negative = 0.8") <= 100);
  CHECK(marked("negative=0.99") == 300);
  for (const char* bad : {"negative", "0.9", "angry=0.9", "negative=90", "negative=nan", "negative=0.9x", "="}) {
    CHECK_THROWS_AS(marked(bad), InputError);
  }
}

}  // namespace
}  // namespace sentio
