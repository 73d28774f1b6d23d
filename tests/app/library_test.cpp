#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sentio/sentio.h"
#include "support/jobs.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("the library trains, and gives verdicts on given targets and on found ones") {
  const test::Scratch scratch;
  const std::string data = scratch.write("reviews.csv", test::targeted_reviews(300));
  const std::string text = "the food was great but on day 好 we thought that the waiter was awful";
  for (const std::string model : {"transformer", "extractor"}) {
    CHECK_THAT(train({{"train_data", data}, {"model_dir", scratch / model}, {"model", model}, {"folds", "0"}}),
               ContainsSubstring("macro_f1"));
  }
  const auto given = Analyser(scratch / "transformer").predict_all({{text, "food"}, {text, "waiter"}});
  const auto found = Analyser(scratch / "extractor").predict(text);
  REQUIRE(found.size() == 2);
  for (const Verdict& verdict : {given.at(1).at(0), found[1]}) {
    CHECK((verdict.target == "waiter" && verdict.offset == 52 && verdict.label == "negative"));
  }
  CHECK(Analyser(scratch / "extractor").predict(" ").empty());
  const auto some = Analyser(scratch / "transformer").predict_all({{"", "food"}, {text, "view"}, {text, "food"}});
  CHECK((some.at(0).empty() && some.at(1).empty() && some.at(2).size() == 1));
  CHECK_THROWS_WITH(Analyser(scratch / "extractor").predict(text, "food"), ContainsSubstring("takes no target"));
  CHECK_THROWS_WITH(train({{"train_data", data}, {"model_dir", scratch / "other"}, {"text_column", "x"}}),
                    ContainsSubstring("; set text_column to one of"));
  CHECK_THROWS_WITH(train({{"epocs", "1"}}), ContainsSubstring("did you mean"));
}

}  // namespace
}  // namespace sentio
