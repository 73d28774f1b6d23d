#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "data_util/table/table.h"
#include "execute/jobs/audit.h"
#include "execute/reports/report_page.h"
#include "execute/tasks/task.h"
#include "support/jobs.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;

TEST_CASE("a report's figures are those worked out on paper") {
  const Prediction says_a{{{{}, {Value{0, 0.75F, {0.75F, 0.25F, 0}}}}}, 3};
  const Prediction says_b{{{{}, {Value{1, 0.95F, {0.05F, 0.95F, 0}}}}}, 20};
  const auto scorer = task_of(Unit::kText).make_scorer({Unit::kText, Labels({"a", "</script>", "unused"})});
  scorer->add({"one", "a"}, says_a);
  scorer->add({"two", "a"}, says_a);
  scorer->add({"three", "</script>"}, says_a);
  scorer->add({"four", "</script>"}, says_b);
  scorer->add({"five", "a"}, says_b);
  const SeenTexts seen(Examples{{.tokens = {}, .text_hash = hash_text("one")}},
                       Examples{{.tokens = {}, .text_hash = hash_text("four")}});
  const auto report = scorer->report(seen, "paper");
  CHECK(report["accuracy"] == 0.6);
  CHECK(report["confusion"] == Report{{2, 1, 0}, {1, 1, 0}, {0, 0, 0}});
  CHECK(report["majority_baseline"] == 0.6);
  CHECK(report["rows_seen_in_training"] == 1);
  CHECK(report["rows_seen_in_validation"] == 1);
  CHECK(report["unseen"]["accuracy"] == 0.5);
  CHECK(report["by_length"][1]["tokens"] == Report{17, 32});
  CHECK_THAT(report["macro_f1"].get<double>(), WithinAbs((2.0 / 3 + 0.5) / 2, 1e-9));
  CHECK_THAT(report["accuracy_interval"][0].get<double>(), WithinAbs(0.2307, 1e-4));
  CHECK_THAT(report["accuracy_interval"][1].get<double>(), WithinAbs(0.8824, 1e-4));
  CHECK_THAT(report["calibration"]["expected_calibration_error"].get<double>(), WithinAbs(0.05 + 0.18, 1e-6));
  CHECK_THAT(report_page(report),
             ContainsSubstring(R"("\u003c/script>")") && !ContainsSubstring("/* ") && !ContainsSubstring("\nimport "));
}

TEST_CASE("the worst mistakes are listed, however many there are") {
  const auto scorer = task_of(Unit::kText).make_scorer({Unit::kText, Labels({"a", "b"})});
  const std::string long_text(100'000, 'x');
  for (int line = 1; line <= 500; ++line) {
    const auto margin = static_cast<float>(line * 7 % 500 + 1) / 100;  // greatest at line 357
    scorer->add({.text = long_text, .label = "a", .line = line}, {{{{}, {Value::from_logits({0, margin}, 1)}}}, 1});
  }
  const test::Scratch scratch;
  scorer->write_mistakes(scratch / "mistakes.csv", "evaluate");
  const auto table = open_table(scratch / "mistakes.csv", {});
  std::vector<int> lines;
  for (Row row; table->next(row);) lines.push_back(std::stoi(row.cells[2].text));
  REQUIRE(lines.size() == kMistakesListed);
  for (int rank = 0; rank < std::ssize(lines); ++rank) CHECK(lines[rank] * 7 % 500 == 499 - rank);
}

TEST_CASE("calibration finds the true temperature, and a cutoff that holds on new rows") {
  const auto draw = [](uint64_t seed) {
    std::pair<std::vector<Logits>, std::vector<int32_t>> rows;
    for (uint64_t row = 0; row < 5000; ++row) {
      const float margin = static_cast<float>(mix(seed, row) % 1000) / 100 - 5;
      rows.first.push_back({0, 3 * margin});
      rows.second.push_back(chance(mix(seed, row, 1), 1 / (1 + std::exp(-margin))) ? 1 : 0);
    }
    return rows;
  };
  const auto calibration = std::apply(calibrate, draw(1));
  CHECK_THAT(calibration.temperature, WithinAbs(3, 0.2));
  CHECK_FALSE(calibration.cutoff_for(0.9999));

  const double cutoff = calibration.cutoff_for(0.95).value_or(Cutoff{}).confidence;
  const auto [logits, rows] = draw(2);
  double kept = 0;
  double right = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (std::ranges::max(softmax(logits[row], calibration.temperature)) <= cutoff) continue;
    ++kept;
    right += best_label(logits[row]) == rows[row] ? 1 : 0;
  }
  CHECK_THAT(right / kept, WithinAbs(0.95, 0.01));
}

TEST_CASE("an audit finds wrong labels, conflicts and duplicates, with their lines") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::easy_reviews(600) +
                                   "the room was awful,positive\n"
                                   "great rice,positive\ngreat rice,positive\ngreat rice,negative\n");
  std::multimap<std::string_view, int64_t> lines;
  for (const auto& finding : audit(test::job(scratch)).findings) {
    lines.emplace(finding.problem, finding.quote.line);
    if (finding.same_as) CHECK(finding.same_as->line == 603);
  }
  CHECK(lines.count(kWrongLabel) == 2);
  CHECK(lines.find(kWrongLabel)->second + std::next(lines.find(kWrongLabel))->second == 602 + 605);
  CHECK(lines.find(kDuplicate)->second == 604);
  CHECK(lines.find(kConflict)->second == 605);
}

}  // namespace
}  // namespace sentio
