#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "app/output/prediction_writer.h"
#include "execute/jobs/audit.h"
#include "support/trained.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

std::string content_of(const Path& file) {
  return std::string(MappedFile(file).bytes());
}

// As `sentio predict` does.
PredictionSummary predict(const test::Trained& trained, std::string_view table, const test::Keys& keys) {
  const Path input = trained.scratch.write("in.csv", table);
  const Config config = test::job(trained.scratch, keys);
  const auto predictor = trained.predictor();
  PredictionWriter writer(predictor.schema(), config, input, [](std::string_view /*lines*/) {});
  auto summary = predict_file(predictor, input, config, config, writer);
  writer.finish(summary);
  return summary;
}

TEST_CASE("a file comes back whole with its answers, and a summary") {
  const test::Trained trained;
  constexpr std::string_view kTable = "id,shop,text\n007,a,great rice\n008,a,\n009,b,=awful room\n010,b,замечательно\n";
  const auto summary = predict(trained, kTable, {{"out", "out.csv"}, {"group_by", "shop"}});
  CHECK(summary.counts == LabelCounts{{1, 1}, 1, 1});
  CHECK(summary.groups.at("a") == LabelCounts{{0, 1}, 1});
  const std::string written = content_of(trained.scratch / "out.csv");
  CHECK_THAT(written, ContainsSubstring("id,shop,text,predicted_label,confidence,score_negative,score_positive"));
  CHECK_THAT(written, ContainsSubstring("007,a,great rice,positive,0.9") && ContainsSubstring("008,a,,,,,"));
  CHECK_THAT(written, ContainsSubstring("замечательно,,,0."));  // scores, but no label
  CHECK_THROWS_WITH(predict(trained, kTable, {{"out", "in.csv"}}), ContainsSubstring("never replaced"));
}

TEST_CASE("an extractor's table has one of counts and quotes by target beside it") {
  constexpr std::string_view kMixed = "the wine list was great but on day n we thought that the waiter was awful";
  const test::Trained trained({{"model", "extractor"}, {"head_size", "32"}}, test::targeted_reviews(300));
  predict(trained, fmt::format("text\n{0}\n{0}\nThe Wine List{1}\n", kMixed, kMixed.substr(13)), {{"out", "out.tsv"}});
  const auto table = open_table(trained.scratch / "out.targets.tsv", {});
  CHECK(table->columns() == std::vector<std::string>{"target", "mentions", "count_negative", "count_positive",
                                                     "quotes_negative", "quotes_positive"});
  Row row;
  REQUIRE((table->next(row) && table->next(row)));
  CHECK((row.cells[0].text == "wine list" && row.cells[2].text == "0" && row.cells[3].text == "3"));
  CHECK(std::ranges::count(row.cells[5].text, '\n') == 1);  // two distinct quotes
  CHECK_FALSE(table->next(row));
}

TEST_CASE("found targets are the same JSON in a line, in a cell and from the API") {
  const auto format = make_format({Unit::kFoundTarget, Labels({"bad", "\"good\""})});
  const Query query{"好 tea, 差 \"rice\""};
  const Prediction prediction{{{{4, 7}, {Value{1, 0.9F}}}, {{13, 19}, {Value{0, 0.12345678F}}}}, 7};
  const json targets = json::parse(R"([{"target": "tea", "offset": 2, "label": "\"good\"", "confidence": 0.9},
                                       {"target": "\"rice\"", "offset": 9, "label": "bad", "confidence": 0.123457}])");
  std::string line;
  format->append_json_line(query, prediction, line);
  CHECK(json::parse(line)["targets"] == targets);
  CHECK(json::parse(format->cells(query, prediction).back().text) == targets);
  CHECK(format->api_answer(query, prediction, {})["targets"] == targets);
}

TEST_CASE("predict replaces only its own unedited output, and keeps its mode") {
  const test::Trained trained(test::Keys{{"epochs", "1"}});
  const std::string name = GENERATE("out.csv", "out.jsonl");
  const Path out = trained.scratch / name;
  const auto run = [&](const std::string& overwrite) {
    predict(trained, "text\ngreat\n", {{"out", name}, {"overwrite", overwrite}});
  };
  run("false");
  fs::permissions(out, fs::perms::owner_read | fs::perms::owner_write);
  run("false");
  CHECK(fs::status(out).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  SECTION("edited") {
    std::string edited = content_of(out);
    edited.replace(edited.find("great"), 5, "awful");
    trained.scratch.write(name, edited);
  }
  SECTION("the user's own") {
    trained.scratch.write(name, "mine");
  }
  SECTION("read-only") {
    fs::permissions(out, fs::perms::owner_read);
  }
  SECTION("another verb's") {
    audit(test::job(trained.scratch, {{"out", name}, {"overwrite", "true"}, {"folds", "2"}}));
    trained.scratch.write(name, content_of(out) + "\n");
  }
  const auto before = content_of(out);
  const auto mode = fs::status(out).permissions();
  CHECK_THROWS_WITH(run("false"), ContainsSubstring(out.string()) && ContainsSubstring("set overwrite"));
  CHECK(content_of(out) == before);
  run("true");
  CHECK(fs::status(out).permissions() == mode);
}

}  // namespace
}  // namespace sentio
