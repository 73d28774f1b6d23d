#include "app/cli/arguments.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/files.h"

namespace sentio {
namespace {

using Arguments = std::vector<std::string>;

Command parse(const Arguments& arguments) {
  return parse_arguments(arguments).value_or(Command{});
}

TEST_CASE("an ini's mode picks the verb, and flags override its keys") {
  const test::Scratch scratch;
  const std::string job = scratch.write("shop.ini", "mode = serve\nport = 1\nepochs = 2\n");
  const auto serving = parse({job, "--port", "9"});
  CHECK(serving.verb == kServe);
  CHECK(serving.config.port == 9);
  CHECK(serving.model == scratch / "model_data/shop");
  CHECK(parse({job, "--mode", "train"}).verb == kTrain);

  const auto training = parse({"train", "--profile", "--train-data", "a.csv", "b.csv", job});
  CHECK(training.config.train_data == Paths{"a.csv", "b.csv"});
  CHECK(training.config.epochs == 2);
  CHECK(training.config.profile);
}

TEST_CASE("any text can follow --text") {
  const Arguments texts{"", "--awful", "[a, b]", "[[aabb]]", "- a=b"};
  for (const auto& text : texts) CHECK(parse({"predict", "--text", text, "model"}).texts.at(0).text == text);
  const auto asked = parse({"predict", "model", "--text", "a", "--target", "[a]", "--target=b", "--text", "c"}).texts;
  CHECK((asked.at(0).targets == Arguments{"[a]", "b"} && asked.at(1).targets.empty()));
}

TEST_CASE("a mistaken command line is told what to do") {
  const auto [arguments, message] = GENERATE(table<Arguments, std::string>({
      {{"trian"}, "did you mean train?"},
      {{"train", "--epoch", "3"}, "did you mean --epochs?"},
      {{"train", "--train_data=a.csv"}, "did you mean --train-data?"},
      {{"train", "--epochs", "-1"}, "--epochs: epochs is \"-1\""},
      {{"train", "reviews.csv"}, "pass it with --train-data"},
      {{"evaluate", "model"}, "FILE is required"},
      {{"predict", "model", "file", "--text", "a"}, "excludes"},
  }));
  CHECK_THROWS_WITH(parse(arguments), Catch::Matchers::ContainsSubstring(message));
}

}  // namespace
}  // namespace sentio
