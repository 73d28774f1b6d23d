#include "data_util/text/targets.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include "data_util/dataset/prepare.h"
#include "support/jobs.h"
#include "support/log.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using Places = std::vector<Span>;

// "target@offset=label" for each row that training would use.
std::vector<std::string> targets_in(std::string_view bytes, const test::Keys& keys = {}) {
  const test::Scratch scratch;
  std::vector<std::string> found;
  read_labelled_rows({scratch.write("reviews", bytes)}, test::job(scratch, keys), {}, [&](const LabelledRow& row) {
    const Span target = row.target.value_or(Span{});
    found.push_back(fmt::format("{}@{}={}", target.of(row.text), offset_of(target, row.text), row.label));
    return true;
  });
  return found;
}

TEST_CASE("a target is found as whole words, in any case, and by its offset") {
  CHECK(find_target("The service and the ice", "ice") == Places{{20, 23}});
  CHECK(find_target("The service", "ice").empty());
  CHECK(find_target("A fine WINE  list", " wine list ") == Places{{7, 17}});
  CHECK(find_target("the waiter's manner", "waiter") == Places{{4, 10}});
  CHECK(find_target("好菜好汤", "好").size() == 2);
  CHECK(find_target("好菜好汤", "好", 2) == Places{{6, 9}});
  CHECK(find_target("food or food", "food", 7).front() == Span{8, 12});
  CHECK(find_target("food", "food", 1e300) == Places{{0, 4}});
}

TEST_CASE("a table, three lines and SemEval's XML give the same targets") {
  const std::vector<std::string> expected{"tea@2=good", "tea@15=bad"};
  CHECK(targets_in(
            "Sentence;Aspect Term;From;Polarity\n好 tea, not the tea;tea;2;good\n好 tea, not the tea;tea;15;bad\n") ==
        expected);
  CHECK(targets_in("好 $T$, not the tea\r\ntea\r\ngood\r\n\r\n好 tea, not the $T$\r\ntea\r\nbad") == expected);
  CHECK_THROWS_WITH(targets_in("a $T$\ntea\nb $T$\ntea\nbad\n"), ContainsSubstring("line 1: its label is missing"));
#ifdef SENTIO_RICH_FORMATS
  const std::string xml = R"(<?xml version="1.0"?><sentences><sentence><text>好 tea, not the tea</text><aspectTerms>
      <aspectTerm term="tea" polarity="good" from="2"/><aspectTerm term="tea" polarity="bad" from="15"/>
      </aspectTerms></sentence><sentence><text>Hello</text></sentence></sentences>)";
  CHECK(targets_in(xml) == expected);
  CHECK_THROWS_WITH(targets_in(xml.substr(0, 150)), ContainsSubstring("line 2: its XML is broken"));
#endif
}

TEST_CASE("a column called target holds labels unless its values stand in the texts") {
  CHECK(targets_in("text,target\n1 fine day,1\n0 fun,0\n") == std::vector<std::string>{"@0=1", "@0=0"});
  CHECK(targets_in("text,target\na good day,good\na bad day,bad\n") == std::vector<std::string>{"@0=good", "@0=bad"});
  CHECK(targets_in("text,target,label\nnice tea,tea,a\n", {{"target_column", "none"}}) ==
        std::vector<std::string>{"@0=a"});
}

TEST_CASE("a target that its text lacks is reported by line") {
  const test::Log log;
  CHECK(targets_in("text,target,label\nnice tea,tea,a\nnice tea,wine,b\nbad wine,wine,b\n").size() == 2);
  CHECK_THAT(log.text(), ContainsSubstring("1 skipped for having no target in it (line 3)"));
}

TEST_CASE("a text's targets stay together, in one split") {
  const test::Scratch scratch;
  const auto csv = test::targeted_reviews(100);
  scratch.write("reviews.csv", csv + csv.substr(csv.find('\n') + 1));
  const auto data = test::prepare_files(test::job(scratch, {{"folds", "0"}}));
  size_t texts = 0;
  for (const auto* split : {&data->train, &data->valid, &data->test}) {
    REQUIRE(!split->empty());
    texts += starts_of_texts(inputs_of(*split)).size() - 1;
  }
  CHECK(texts == 100);
}

TEST_CASE("word vectors come from GloVe's or word2vec's text, and widen the vocabulary") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", "text,label\ngood tea,a\ngood rare wine,b\n");
  const auto prepare_with = [&](const std::string& vectors) {
    scratch.write("vectors.txt", vectors);
    return test::prepare_files(test::job(scratch, {{"word_vectors", "vectors.txt"}}));
  };
  const std::string lines = "Good 9 9\ngood 1 2 \n. . . 7 7\nunseen 3 4\r\n\nGOOD 8 8\nrare 5e0 -6\n";
  for (const auto& file : {lines, "6 2\n" + lines}) {
    const test::Log log;
    const auto data = prepare_with(file);
    CHECK(data->vocabulary == "__UNK__\ngood\nunseen\nrare\n");
    CHECK(std::ranges::equal(data->word_vectors, std::vector<float>{0, 0, 1, 2, 3, 4, 5, -6}));
    CHECK_THAT(log.text(), ContainsSubstring("cover 2 of the 4 training words, and 60.0% of the tokens"));
  }
  CHECK_THROWS_WITH(prepare_with("good 1 2\ntea 1\n"), ContainsSubstring("line 2: expected a word and 2 numbers"));
  CHECK_THROWS_WITH(prepare_with("good 1 2\ntea 1 nan\n"), ContainsSubstring("line 2"));
  CHECK_THROWS_WITH(prepare_with("好 1 2\n"), ContainsSubstring("for no word"));
}

}  // namespace
}  // namespace sentio
