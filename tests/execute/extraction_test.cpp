#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "execute/reports/extraction_score.h"
#include "support/log.h"
#include "support/trained.h"

namespace sentio {
namespace {

constexpr std::string_view kMixed = "the wine list was great but on day n we thought that the waiter was awful";

test::Trained trained_extractor(const std::string& decoder = "transformer") {
  auto reviews = test::targeted_reviews(300);
  for (int day = 0; day < 40; ++day) reviews += fmt::format("on day n{} we thought that it was late,,\n", day);
  return test::Trained({{"model", "extractor"}, {"decoder", decoder}, {"head_size", "32"}, {"sentence_size", "20"}},
                       reviews);
}

std::string targets_in(const Predictor& predictor, std::string_view text) {
  std::string list;
  for (const auto& answer : test::predict_one(predictor, text).answers) {
    list += fmt::format("{}@{}={} ", answer.about.of(text), answer.about.begin, answer.value().label);
  }
  return list;
}

TEST_CASE("an extractor finds targets, finds none where there are none, and reads a long text whole") {
  const auto trained = trained_extractor(GENERATE("transformer", "gru"));
  const auto predictor = trained.predictor();
  CHECK(targets_in(predictor, kMixed) == "wine list@4=1 waiter@57=0 ");
  CHECK(targets_in(predictor, "on day n we thought that it was late").empty());

  std::string text;
  for (int i = 0; i < 300; ++i) text += fmt::format("{}\n", kMixed);
  const auto targets = test::predict_one(predictor, text).answers;
  REQUIRE(targets.size() == 600);
  CHECK(targets.back().about.of(text) == "waiter");

  const auto repeated = predictor.predict(std::vector<Query>{{text}, {text}, {text, {}, Query::Keep::kEnd}});
  CHECK(repeated[1].answers.size() == 600);
  REQUIRE((repeated[2].is_truncated && repeated[2].answers.size() < 4));
  CHECK(repeated[2].answers.back().about == targets.back().about);

  const auto map = predictor.map_attention({kMixed}, 0, 0);
  CHECK(map.queries == std::vector<std::string>{"[wine", "list]", "positive", "[waiter", "waiter]", "negative", "∎"});
  CHECK(map.weights.size() == 7);
}

TEST_CASE("an extractor learns from its own clauses that a text may have no target") {
  std::string reviews = "text,target,label\n";
  constexpr std::array kThings{"food", "waiter", "room", "price", "view"};
  for (int row = 0; row < 300; ++row) {
    reviews += fmt::format("we came on n{0}; the {1} was {2},{1},{3}\n", row, kThings[row % 5],
                           row % 2 == 0 ? "great" : "awful", row % 2 == 0 ? "positive" : "negative");
  }
  const test::Log log;
  const test::Trained trained({{"model", "extractor"}, {"head_size", "32"}}, reviews);
  CHECK(log.text().contains("clauses with none are learnt too"));
  CHECK(targets_in(trained.predictor(), "we came on n").empty());
  CHECK(targets_in(trained.predictor(), "we came on n; the room was great") == "room@18=1 ");
}

TEST_CASE("evaluate gathers a text's rows wherever they stand") {
  const auto trained = trained_extractor();
  const auto marked = trained.scratch.write(
      "marked.csv", fmt::format("text,target,label\n{0},wine list,negative\non day n we thought that it was late,,\n"
                                "{0},waiter,negative\n{0},day,positive\n",
                                kMixed));
  const auto report = test::evaluate_with(trained.scratch / "model", marked, test::job(trained.scratch));
  CHECK((report["texts"] == 2 && report["texts_with_no_target"] == 1));
  CHECK(report["spans"] == Report{{"precision", 1.0}, {"recall", 2.0 / 3}, {"f1", 0.8}});
  CHECK(report["labelled_spans"] == Report{{"precision", 0.5}, {"recall", 1.0 / 3}, {"f1", 0.4}});
}

TEST_CASE("a target that is marked twice counts once, and both ends must be right") {
  ExtractionScore score(2);
  score.add({{{0, 4}, 1}, {{0, 4}, 1}, {{6, 9}, 0}}, {{{0, 4}, 1}, {{6, 8}, 0}});
  CHECK((score.labelled_spans.marked == 2 && score.labelled_spans.found == 2 && score.labelled_spans.right == 1));
}

}  // namespace
}  // namespace sentio
