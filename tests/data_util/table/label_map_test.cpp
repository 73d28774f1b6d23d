#include "exports.h"

namespace sentio::test {
namespace {

std::string csv_with(const Texts& cells, const std::string& name = "rating") {
  return csv_of({{"text", english()}, {name, cells}}, static_cast<int>(cells.size()));
}

Texts mapped(const std::string& rules, const Texts& cells, const std::string& name = "rating") {
  return read_reviews(csv_with(cells, name), with(&InputConfig::label_map, rules)).labels;
}

std::string fault(const std::string& rules, const Texts& cells) {
  return why_refused(csv_with(cells), with(&InputConfig::label_map, rules));
}

}  // namespace

TEST_CASE("stars sees the scale, however the ratings are spelt") {
  const std::vector<Texts> spellings{{"2", "3", "5"},
                                     {"4", "6", "9"},
                                     {"1.5", "2,5", "4.5"},
                                     {"★★☆☆☆", "⭐️⭐️⭐️", "★★★★½"},
                                     {"较差", "还行", "力荐"},
                                     {"5 - Very dissatisfied", "Neutral", "Very_satisfied"},
                                     {"ONE", "三星", "four stars"},
                                     {"4/10", "3.0 out of 5 stars", "Rated 4 out of 5"},
                                     {"allstar20", "allstar30", "allstar40"},
                                     {"a-star-1-5", "3分", "4星"}};
  for (const auto& cells : spellings) {
    CAPTURE(cells);
    CHECK(mapped("stars", cells) == Texts{"negative", "neutral", "positive"});
  }
  CHECK(mapped("stars", {"5", "0", "#N/A", "暂无评分"}) == Texts{"positive", "", "", ""});
  CHECK(mapped("stars", {"4", "5"}, "Rating (1-10)") == Texts{"negative", "neutral"});
  CHECK(mapped("stars/10, 5-6=", {"4", "5"}) == Texts{"negative", ""});
}

TEST_CASE("the scale is seen in a file that is sorted by rating") {
  const auto csv = "text,rating\n" + repeat("so so,4\n", 1500) + repeat("good,10\n", 500);
  CHECK(read_reviews(csv, with(&InputConfig::label_map, "stars")).labels[0] == "negative");
}

TEST_CASE("stars refuses a scale in doubt, and a cell that is no rating") {
  for (const auto& cells : std::vector<Texts>{{"1", "7"}, {"0", "4"}, {"0", "1"}, {"20", "100"}, {"-1", "5"}}) {
    CHECK_THAT(fault("stars", cells), ContainsSubstring("scale is in doubt; set label_map to stars/5"));
  }
  CHECK_THAT(fault("stars/5", {"5", "8"}), ContainsSubstring(R"(line 3: "8" is no rating out of 5)"));
  CHECK_THAT(fault("stars", {"Good", "Hmm"}), ContainsSubstring(R"(line 3: "Hmm" is no rating)"));
  CHECK(mapped("stars, hmm=neutral", {"Good", "Hmm"}) == Texts{"positive", "neutral"});
}

TEST_CASE("a map that matches nothing is an error, unless the file has its new names") {
  for (const auto* rules : {"stars", "1-2=negative, 4-5=positive", "good=1, bad=0"}) {
    CHECK_THAT(fault(rules, {"positive", "neutral"}), ContainsSubstring(R"(matched nothing in column "rating")"));
  }
  CHECK(mapped("good=positive", {"positive", "neutral"}) == Texts{"positive", "neutral"});
  CHECK(mapped("conflict=", {"positive", "neutral"}) == Texts{"positive", "neutral"});
}

TEST_CASE("label_map renames labels and ranges, and keeps the rest") {
  CHECK(mapped("-2--1=bad, 0=, Good=fine, 4-5=top", {"-1", "0", "GOOD ", "Other", "5 stars"}) ==
        Texts{"bad", "", "fine", "Other", "top"});
  for (const auto* rules : {"1-2", "1=a, 2", "1=a=b", "1,2=bad", "=a"}) {
    CHECK_THAT(fault(rules, {"1"}), ContainsSubstring("is not OLD=NEW"));
  }
}

TEST_CASE("a label in a map may hold commas") {
  CHECK(mapped(R"(negative (stars 1, 2 and 3)=no, so, so="well, well", 5=positive (4, 5), :(=:(, x=y)",
               {"negative (stars 1, 2 and 3)", "so, so", "5", ":("}) ==
        Texts{"no", "well, well", "positive (4, 5)", ":("});
}

}  // namespace sentio::test
