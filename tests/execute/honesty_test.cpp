// What a model gives away, and what its figures claim.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "execute/reports/label_report.h"
#include "execute/storage/model_folder.h"
#include "execute/tasks/task.h"
#include "support/catch_after_torch.h"
#include "support/trained.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

// Whether a reader of the model's files could follow the text from word to word through its stored n-grams.
bool can_be_chained(const Model& model, std::string_view text) {
  const auto tokens = model.tokenizer->encode(text);
  std::vector<int64_t> rows;
  model.ngrams->find_rows(tokens, rows);
  for (size_t last = 1; last < tokens.size(); ++last) {
    const int64_t pair = rows[last * model.ngrams->longest() + 1];
    if (pair == NgramCounts::kAbsent || tokens[last] == model.tokenizer->unknown) return false;
  }
  return true;
}

TEST_CASE("a model's files give back no repeated review, number, address or link") {
  const std::string repeated = "monday monday great awful 房 great great rice awful monday awful";
  std::string reviews = test::easy_reviews(300);
  for (int copy = 0; copy < 20; ++copy) {
    reviews += fmt::format("{0},negative\nPat Example of Alder Lane,negative\n", repeated);
    reviews += fmt::format("w{} 13800000000 138-1111-2222 pat@example.com https://example.org/secret,positive\n", copy);
  }
  reviews += "zebra zebra zebra,positive\n";
  const test::Trained trained({}, reviews);
  const Model model = load_model(trained.scratch / "model");
  CHECK(can_be_chained(model, "the room"));
  CHECK_FALSE(can_be_chained(model, repeated));
  const std::string words(MappedFile(trained.scratch / "model/vocabulary.txt").bytes());
  for (const auto* secret : {"alder", "pat", "example", "138", "2222", "secret", "zebra"}) {
    CHECK_THAT(words, !ContainsSubstring(secret));
  }
}

TEST_CASE("a text that is repeated many times counts once") {
  const auto report_of = [](int copies) {
    std::string reviews = test::easy_reviews(150);
    for (int copy = 0; copy < copies; ++copy)
      reviews += copy % 9 == 8 ? "awful rice,negative\n" : "awful rice,positive\n";
    const test::Trained trained({{"folds", "auto"}}, reviews);
    return read_json(trained.scratch / "model/report.json");
  };
  const Report once = report_of(1);
  const Report often = report_of(150);
  for (const auto* key : {"rows", "accuracy", "calibration"}) CHECK(often[key] == once[key]);
}

TEST_CASE("evaluate scores every row, and says what repeats do to the score") {
  const test::Trained trained;
  const Path file = trained.scratch.write("new.csv", "text,label\ngreat rice,pos\nawful,POS\nawful,pos\nawful,pos\n");
  const Report report = test::evaluate_with(trained.scratch / "model", file, test::job(trained.scratch));
  CHECK(report["accuracy"] == 0.25);
  CHECK(report["distinct"]["accuracy"] == 0.5);
}

TEST_CASE("a training's report has the figures that evaluate gives on the same rows") {
  const bool is_extractor = GENERATE(false, true);
  const auto reviews = is_extractor ? test::targeted_reviews(100) : test::easy_reviews(300);
  const test::Scratch scratch;
  scratch.write("reviews.csv", reviews);
  const std::string unreadable = is_extractor ? "замечательно,замечательно,positive\n" : "замечательно,positive\n";
  const Path file = scratch.write("test.csv", reviews + unreadable);
  const auto config = test::job(
      scratch, {{"model", is_extractor ? "extractor" : "transformer"}, {"test_data", "test.csv"}, {"folds", "0"}});
  const Report of_training = train(config);
  Report of_evaluate = test::evaluate_with(scratch / "model", file, config);
  CHECK(of_evaluate["unreadable"] == 1);
  of_evaluate.erase("scored_on");
  for (const auto& [key, figure] : of_evaluate.items()) CHECK(of_training[key] == figure);
}

TEST_CASE("a report says first that a model learnt nothing, or almost never finds a label") {
  const auto summary_of = [](int found, int false_alarms) {
    Outcomes outcomes;
    for (int row = 0; row < 1000; ++row) {
      const int32_t label = row < 220 ? 0 : 1;
      const bool says_rare = row < found || row >= 1000 - false_alarms;
      outcomes.emplace_back(Value::from_logits({says_rare ? 1.0F : -1.0F, 0}, 1), label).text_hash = row;
    }
    Report report = label_figures(outcomes, Labels({"bad", "good"}), {});
    report["scored_on"] = "paper";
    complete_report(report, Unit::kText);
    return report_in_words(report);
  };
  CHECK_THAT(summary_of(0, 0), StartsWith("This model has learnt nothing"));
  CHECK_THAT(summary_of(110, 390), StartsWith("This model has learnt nothing"));
  CHECK_THAT(summary_of(22, 0), StartsWith(R"(It almost never finds "bad": 22 of 220 rows.)"));
  CHECK_THAT(summary_of(180, 200), StartsWith("Accuracy 76.0%"));
}

TEST_CASE("a text that the model cannot read has scores but no label") {
  const test::Trained trained;
  const auto prediction = test::predict_one(trained.predictor(), "замечательно хорошо");
  CHECK((prediction.is_unreadable && !prediction.has_label() && prediction.value().scores.size() == 2));
}

TEST_CASE("a long text that is read in parts gets the scores of one pass") {
  auto keys = GENERATE(test::Keys{{"pooling", "max"}}, test::Keys{{"pooling", "mean"}},
                       test::Keys{{"pooling", "attention"}, {"attention_score", "general"}},
                       test::Keys{{"model", "rnn_attention"}},
                       test::Keys{{"encoder", test::project_file("tests/stored/format-1/encoder")}});
  keys["epochs"] = "1";
  const test::Trained trained(keys, test::easy_reviews(200));
  const auto predictor = trained.predictor();
  const Model model = load_for_prediction(trained.scratch / "model", {}, /*maps_file=*/true);
  const auto text = test::easy_reviews(500, 1);
  PackedBatch whole;
  whole.add(model.tokenizer->encode(text), model.windowing());
  REQUIRE(whole.tokens.size() > 5000);
  const auto expected = model.classifier->forward(whole).logits;
  const auto logits = test::predict_one(predictor, text).value().logits;
  for (const int label : {0, 1}) CHECK(std::abs(logits[label] - expected[0][label].item<float>()) < 1e-4);
}

TEST_CASE("a model with a weight that is not a number is refused, whatever its kind") {
  const bool is_extractor = GENERATE(false, true);
  const test::Trained trained({{"model", is_extractor ? "extractor" : "transformer"}, {"epochs", "1"}},
                              is_extractor ? test::targeted_reviews(60) : test::easy_reviews(60));
  const Model model = load_model(trained.scratch / "model");
  for (const auto& [name, weight] : model.classifier->weights()) {
    if (name.starts_with("encoder")) weight.fill_(NAN);
  }
  save_model(model, trained.scratch / "model");
  CHECK_THROWS_WITH(test::predict_one(trained.predictor(), "the room was great"), ContainsSubstring("not numbers"));
  CHECK_THROWS_WITH(load_for_prediction(trained.scratch / "model", {}, /*maps_file=*/false),
                    ContainsSubstring("not numbers"));
}

}  // namespace
}  // namespace sentio
