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

TEST_CASE("JSON values keep their digits") {
  const auto grid = parse("a", R"({"text": "\ud83d\ude00\ud83d", "id": 123456789012345678901234567890, "x": NaN})");
  CHECK(grid[1] == Texts{"😀\uFFFD", "123456789012345678901234567890", ""});
}

TEST_CASE("nested values are columns with dotted names") {
  const auto* bytes = R"([{"data": {"text": "Very good"}, "marks": [{"by": 1, "value": {"choices": ["pos"]}}]},
                          {"data": {"text": "Very bad"}, "marks": [], "meta": {}}])";
  CHECK(parse("a", bytes) == Grid{{"data.text", "marks.by", "marks.value.choices", "meta"},
                                  {"Very good", "1", "pos", ""},
                                  {"Very bad", "", "", ""}});
}

TEST_CASE("a list of one value is that value, an empty one is blank, and a longer one stays JSON") {
  const auto grid = parse("a", R"({"text": "a", "x": ["pos"]} {"text": "b", "x": []} {"text": "c", "x": "neg"}
                                  {"text": "d", "x": [0, 0, null, "\""]} {"text": "e", "y": [[0, 4], {"a": 1.50}]})");
  CHECK(grid == Grid{{"text", "x", "y"},
                     {"a", "pos", ""},
                     {"b", "", ""},
                     {"c", "neg", ""},
                     {"d", R"([0,0,null,"\""])", ""},
                     {"e", "", R"([[0,4],{"a":1.50}])"}});
}

TEST_CASE("several objects give one value where they agree") {
  const auto grid = parse("a", R"({"text": "a", "votes": [{"by": 1, "label": ["pos"]}, {"by": 2, "label": ["pos"]}]}
                                  {"text": "b", "votes": [{"by": 1, "label": ["pos"]}, {"by": 2, "label": ["neg"]}]})");
  CHECK(grid[1] == Texts{"a", "[1,2]", "pos"});
  CHECK(grid[2] == Texts{"b", "[1,2]", R"(["pos","neg"])"});
}

TEST_CASE("an object whose keys are ids is one cell") {
  std::string bytes;
  for (int i = 0; i < 300; ++i) bytes += fmt::format(R"({{"text": "a", "likes": {{"u{}": 1}}}})", i);
  const auto grid = parse("a", bytes);
  CHECK(grid[0] == Texts{"text", "likes"});
  CHECK(grid.back() == Texts{"a", R"({"u299":1})"});
}

TEST_CASE("rows come from the array of reviews, however deep and on however many pages") {
  const std::string good = R"({"body": "Very good", "n": 1})";
  const std::string bad = R"({"body": "Very bad", "n": 2})";
  const std::string bytes = GENERATE_COPY(
      R"({"feed": {"title": "All the reviews", "entry": [)" + good + "," + bad + R"(], "link": [{"a": "x"}, {}]}})",
      R"({"message": "It went well", "a": {"b": [{"c": [)" + good + "," + bad + "]}]}}",
      R"({"n": 0, "list": [)" + good + "]}\n" + R"({"list": null} {"list": []} {"n": 0, "list": [)" + bad + "]}",
      R"([{"name": "A long and wordy name", "reviews": [)" + good + R"(]}, {"name": "B b", "reviews": )" + bad + "}]");
  CAPTURE(bytes);
  CHECK(parse("a", bytes) == Grid{{"body", "n"}, {"Very good", "1"}, {"Very bad", "2"}});
}

TEST_CASE("an inner array may hold lone texts") {
  CHECK(parse("a", R"({"total": 2, "items": ["Very good", "Very bad"]})") ==
        Grid{{"text"}, {"Very good"}, {"Very bad"}});
}

TEST_CASE("replies and answers inside a review are not the rows") {
  const auto grid = parse("a", R"({"text": "The soup was cold", "replies": [{"text": "So sorry"}], "targets_json": []}
      {"text": "Good tea", "replies": [], "targets_json": [{"text": "tea", "label": "pos"}]})");
  CHECK(grid == Grid{{"text", "replies.text", "targets_json"},
                     {"The soup was cold", "So sorry", "[]"},
                     {"Good tea", "", R"([{"text":"tea","label":"pos"}])"}});
}

TEST_CASE("several arrays of reviews ask for a choice") {
  const auto* bytes = R"({"train": [{"text": "Very good"}], "more": {"test": [{"text": "Very bad"}]}})";
  CHECK_THAT(refusal("a", bytes), ContainsSubstring(R"(set sheet to one of 1 "train", 2 "more.test")"));
  CHECK(parse("a", bytes, with(&InputConfig::sheet, "more.test"))[1] == Texts{"Very bad"});
  CHECK(parse("a", bytes, with(&InputConfig::sheet, "1"))[1] == Texts{"Very good"});
  CHECK_THAT(refusal("a", bytes, with(&InputConfig::sheet, "dev")), ContainsSubstring(R"(no array "dev")"));

  const auto paragraphs = repeat(R"({"text": ["It heats well.", "It cleans well."], "label": "pos"})", 2);
  CHECK_THAT(refusal("a", paragraphs), ContainsSubstring(R"(1 ".", 2 "text")"));

  const auto* thread = R"({"text": "A post", "comments": [{"text": "What a good post this is"}]})";
  CHECK_THAT(refusal("a", thread), ContainsSubstring(R"(1 ".", 2 "comments")"));
  CHECK(parse("a", thread, with(&InputConfig::sheet, "."))[0] == Texts{"text", "comments.text"});
}

TEST_CASE("a table that is laid out by column, by id or in arrays of arrays is refused") {
  const std::string bytes =
      GENERATE(R"([[{"text": "a"}, {"text": "b"}], [{"text": "c"}]])", R"({"text": {"0": "a"}, "label": {"0": 1}})",
               R"({"text": ["Very good", "Very bad"], "label": [1, 0]})",
               R"({"n": 2, "rows": {"a": {"text": "Very good"}, "b": {"text": "Very bad"}}})");
  CHECK_THAT(refusal("a", bytes), ContainsSubstring("orient"));
}

TEST_CASE("records that are not quite JSON are never read as texts") {
  CHECK_THAT(refusal("a", "{'text': 'good', 'ok': True}\n"), ContainsSubstring("Python"));
  CHECK_THAT(refusal("a", "[{u'text': u'good'}]"), ContainsSubstring("Python"));
  CHECK_THAT(refusal("a", "[('good', 1), ('bad', 0)]"), ContainsSubstring("Python"));
  CHECK_THAT(refusal("a", R"(load_98({"comments": []});)"), ContainsSubstring("inside a script"));
  CHECK_THAT(refusal("a", "Export\n{\"text\": \"a\"}\n{\"text\": \"b\"}\n"), ContainsSubstring("among other text"));
  CHECK(parse("a", "[smile] tasty\n{wow} it's 'good': really\n").size() == 3);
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
}

}  // namespace sentio::test
