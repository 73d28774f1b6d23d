#include "execute/jobs/predict.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/trained.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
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
  CHECK((together[0].empty() && together[1].empty()));
  for (size_t i = 2; i < texts.size(); ++i) {
    REQUIRE(std::abs(predict_one(predictor, texts[i] + "\n").scores[0] - together[i].scores[0]) < 1e-6);
  }
}

TEST_CASE("a verdict in the last sentence of a very long text counts, unless texts are cut") {
  const test::Trained trained;
  const auto filler = repeat("we ate rice on monday the room was 房间 ", 300);
  CHECK(predict_one(trained.predictor(), filler + "awful").label() == kNegative);
  CHECK(predict_one(trained.predictor(), filler + "great").label() == kPositive);

  const auto cutting = trained.predictor({{"long_text", "truncate"}});
  CHECK(predict_one(cutting, filler + "awful").cut);
  CHECK(predict_one(cutting, filler + "awful").scores == predict_one(cutting, filler + "great").scores);
}

TEST_CASE("the explanation points at the deciding word, by code points") {
  const test::Trained trained;
  const auto padding = repeat("we ate rice ", GENERATE(0, 3));
  const auto text = padding + "房间 was ＡＷＦＵＬ on monday";
  const auto influences = explain(trained.predictor(), {text}, kNegative, 3);
  REQUIRE(influences.size() == 3);
  CHECK(influences[0].word == "ＡＷＦＵＬ");
  CHECK(influences[0].offset == std::ssize(padding) + 7);
  CHECK(influences[0].weight > 1);
}

TEST_CASE("every word of a text of several passages is weighed") {
  const test::Trained trained;
  const auto text = repeat("we ate rice ", 2000) + "awful";
  const auto influences = explain(trained.predictor(), {text}, kNegative, 9999);
  CHECK(influences.size() == 6001);
  CHECK(std::ranges::max(influences, {}, &Influence::offset).weight > 0.3);
}

TEST_CASE("a file comes back whole with its answers, and a summary") {
  const test::Trained trained;
  const auto input = trained.scratch.write("in.csv", "id,shop,text\n007,a,great rice\n008,a,\n009,b,=awful room\n");
  const auto run = [&](const test::Keys& keys) {
    return predict_file(trained.predictor(), input, test::job(trained.scratch, keys), [](const auto&) {});
  };
  const auto summary = run({{"out", "out.csv"}, {"group_by", "shop"}});
  CHECK(summary.counts == LabelCounts{{1, 1}, 1});
  CHECK(summary.groups.at("a") == LabelCounts{{0, 1}, 1});
  CHECK_THAT(std::string(MappedFile(trained.scratch / "out.csv").bytes()),
             ContainsSubstring("id,shop,text,predicted_label,confidence,score_negative,score_positive") &&
                 ContainsSubstring("007,a,great rice,positive,0.9") && ContainsSubstring("008,a,,,,,"));
  CHECK_THROWS_WITH(run({{"out", "in.csv"}}), ContainsSubstring("never replaced"));
}

TEST_CASE("rows are marked when the model is out of its depth, or the target out of reach") {
  const test::Trained trained({{"folds", "3"}});
  const auto marks = [&](const std::string& target) {
    std::vector<bool> marked;
    predict_texts(trained.predictor(), {{"the room was great"}, {"great, замечательно хорошо"}},
                  test::job(trained.scratch, {{"target_accuracy", target}}), [&](const std::vector<Answer>& answers) {
                    for (const auto& answer : answers) marked.push_back(answer.needs_review);
                  });
    return marked;
  };
  CHECK(marks("0.9") == std::vector{false, true});
  CHECK(marks("0.9999") == std::vector{true, true});
}

}  // namespace
}  // namespace sentio
