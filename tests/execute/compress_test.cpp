#include "execute/jobs/compress.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/log.h"
#include "support/trained.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using test::predict_one;

TEST_CASE("a model in int8 is a quarter of the size, and answers as the original does in int8") {
  const test::Trained trained(
      {{"embedding_size", "256"}, {"diff", "512"}, {"ngrams", "0"}, {"epochs", "1"}, {"learning_rate", "3e-4"}});
  const auto config = test::job(trained.scratch, {{"out", "small"}});
  const auto result = compress(trained.scratch / "model", config);
  CHECK(result.after.bytes < 0.28 * result.before.bytes);
  CHECK(result.rows == 30);
  CHECK(result.after.accuracy == result.before.accuracy);

  const auto small = test::predictor_of(config.out, config);
  CHECK(small.info().precision == Precision::kInt8);
  const float score = predict_one(small, "the rice was great").value().scores[0];
  CHECK(std::abs(score -
                 predict_one(trained.predictor({{"precision", "int8"}}), "the rice was great").value().scores[0]) <
        1e-3);
  CHECK(score ==
        small.predict(std::vector<Query>{{"awful"}, {"the rice was great"}, {"awful room"}})[1].value().scores[0]);
  CHECK(test::evaluate_with(config.out, trained.scratch / "reviews.csv",
                            test::job(trained.scratch))["rows_seen_in_training"] == 540);
}

TEST_CASE("a student learns its teacher's answers from texts with no labels, and resumes") {
  const bool has_targets = GENERATE(false, true);
  const test::Trained trained({}, has_targets ? test::targeted_reviews(300) : test::easy_reviews(600));
  trained.scratch.write("texts.csv", has_targets ? test::targeted_reviews(30) : test::easy_reviews(40, 1));
  const auto config = test::job(trained.scratch, {{"out", "small"}, {"student", "small"}, {"texts", "texts.csv"}});
  CHECK_THROWS_AS(compress(trained.scratch / "model", config, {.should_stop = [] { return true; }}), Interrupted);
  const test::Log log;
  CHECK(compress(trained.scratch / "model", config).agreement > 0.9);
  CHECK_THAT(log.text(), ContainsSubstring("Resuming"));
}

TEST_CASE("an extractor is compressed to int8 alone") {
  const test::Trained trained({{"model", "extractor"}, {"epochs", "1"}, {"diff", "256"}}, test::targeted_reviews(60));
  const auto result = compress(trained.scratch / "model", test::job(trained.scratch, {{"out", "small"}}));
  CHECK((result.rows == 0 && result.after.bytes < result.before.bytes));
  const auto config = test::job(trained.scratch, {{"out", "student"}, {"student", "small"}, {"texts", "reviews.csv"}});
  CHECK_THROWS_WITH(compress(trained.scratch / "model", config), ContainsSubstring("needs one label for each text"));
}

TEST_CASE("compress never writes over its model") {
  const test::Trained trained(test::Keys{{"epochs", "1"}});
  CHECK_THROWS_WITH(compress(trained.scratch / "model", test::job(trained.scratch, {{"out", "./model/"}})),
                    ContainsSubstring("own folder"));
}

}  // namespace
}  // namespace sentio
