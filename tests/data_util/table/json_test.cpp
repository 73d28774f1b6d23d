#include <catch2/generators/catch_generators.hpp>

#include "tables.h"

namespace sentio::test {

TEST_CASE("JSON rows may stand in an array, on lines, or inside an outer object") {
  const std::string bytes =
      GENERATE(R"([{"text": "a", "label": 1}, {"label": 0, "text": "b"},])",
               "{\"text\": \"a\", \"label\": 1}\r\n\r\n{\"text\": \"b\",\n \"label\": 0}",
               R"({"meta": {"n": [2]}, "data": [{"text": "a", "label": 1}, {"text": "b", "label": 0}], "ok": true})");
  CAPTURE(bytes);
  CHECK(parse("a.csv", bytes) == Grid{{"text", "label"}, {"a", "1"}, {"b", "0"}});
}

TEST_CASE("a JSON row may be a lone text or an array") {
  CHECK(parse("a", R"(["a", "b"])") == Grid{{"text"}, {"a"}, {"b"}});
  CHECK(parse("a", R"([["a", 1]])") == Grid{{"column_1", "column_2"}, {"a", "1"}});
}

TEST_CASE("JSON values keep their digits and their nesting") {
  const auto grid = parse("a", R"({"text": "\ud83d\ude00\ud83d", "id": 123456789012345678901234567890, "x": NaN,)"
                               R"( "tags": [{"a": "\"", "b": [1.50, null]}, {}]})");
  CHECK(grid[1] == Texts{"😀\uFFFD", "123456789012345678901234567890", "", R"([{"a":"\"","b":[1.50,null]},{}])"});
}

TEST_CASE("a JSON key that shows up after megabytes is a column") {
  const auto filler = repeat(R"({"text": ")" + std::string(1000, 'a') + "\"}\n", 9000);
  CHECK(parse("a", filler + R"({"text": "b", "label": "pos"})").back() == Texts{"b", "pos"});
}

TEST_CASE("faulty JSON is refused with its line") {
  const std::string first = "{\"text\": \"a\"}\n";
  CHECK_THAT(refusal("a", first + "{\"text\": oops}\n"), ContainsSubstring("line 2: it is not valid JSON"));
  CHECK_THAT(refusal("a", first + "{\"text\": \"b"), ContainsSubstring("line 2: the JSON stops"));
  CHECK_THAT(refusal("a", first + R"({"text": "b", "text": "c"})"),
             ContainsSubstring("line 2: the key \"text\" has two"));
  CHECK_THAT(refusal("a", "[\"a\", 1]\n[\"b\", 0]\n"), ContainsSubstring("line 2: a value stands outside"));
  CHECK_THAT(refusal("a", repeat("[", 100'000)), ContainsSubstring("64 levels"));
  CHECK_THAT(refusal("a", R"({"text": {"0": "a"}, "label": {"0": 1}})"), ContainsSubstring("orient"));
}

}  // namespace sentio::test
