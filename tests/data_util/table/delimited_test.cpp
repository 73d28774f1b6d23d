#include <catch2/generators/catch_generators.hpp>

#include "data_util/table/limits.h"
#include "tables.h"

namespace sentio::test {
namespace {

using tables::kMaxCellBytes;
using tables::kMaxColumns;

Grid clean() {
  return {{"text", "label"}, {"good", "pos"}, {"bad", "neg"}};
}

}  // namespace

TEST_CASE("separators, line ends and titles give the table of a clean file") {
  const std::string bytes = GENERATE(
      "text,label\ngood,pos\nbad,neg\n", "text;label\r\ngood;pos\r\nbad;neg", "text|label\rgood|pos\rbad|neg\r",
      "text\tlabel\r\r\ngood\tpos\r\r\nbad\tneg\r\r\n", "sep=:\ntext:label\ngood:pos\nbad:neg\n",
      "\uFEFF\"text\", \"label\"\n\"good\", \"pos\"\nbad,neg,,\n", "Reviews\n\ntext,label\ngood,pos\n,\n \nbad,neg\n\n",
      "Exported by,Ann\nOn,2024-05-01\ntext,label\ngood,pos\nbad,neg\n", "text,label\ngood,pos\ntext,label\nbad,neg\n");
  CAPTURE(bytes);
  CHECK(parse(GENERATE("a.csv", "a.txt", "a.xlsx"), bytes) == clean());
}

TEST_CASE("what is skipped or filled is logged with its line") {
  const Log log;
  const auto grid = parse("a.csv", "May\n\ntext,label\n\"one\ntwo\",pos\n\nshort\n");
  CHECK(grid == Grid{{"text", "label"}, {"one\ntwo", "pos"}, {"short", ""}});
  CHECK_THAT(log.text(), ContainsSubstring("title rows above the table, skipped: 1, at line 1"));
  CHECK_THAT(log.text(), ContainsSubstring("blank rows, skipped: 2, at lines 2, 6"));
  CHECK_THAT(log.text(), ContainsSubstring("too few cells, filled with blanks: 1, at line 7"));
}

TEST_CASE("a plain text gives one whole row for each line") {
  const Texts lines = GENERATE(
      Texts{"Great food, slow service"}, Texts{"good,1"}, Texts{"review"}, Texts{"Nice, really", "Bad, sadly"},
      Texts{"好吃,很快", "难吃,很慢"}, Texts{"I paid 1,000", "It cost 2,000"}, Texts{"No comment", "fine"},
      Texts{"Gold star", "fine", "poor"}, Texts{"没有评论", "好评"}, Texts{R"("Wow")", R"("unclosed)", R"(5" disk")"},
      Texts{"[smile] tasty", "{meh}"}, Texts{"a __label__ here"}, Texts{"one", "", "three", ""},
      Texts{"a\u0085b\u2028c", "d"}, Texts(30, "The food was great, thanks"));
  std::string bytes;
  Grid expected{{"text"}};
  for (const auto& line : lines) {
    bytes += line + '\n';
    expected.push_back({line});
  }
  CHECK(parse("input", bytes) == expected);
}

TEST_CASE("a first review is not taken for a header") {
  CHECK(parse("input", "good,1\nbad,0\n") == Grid{{"column_1", "column_2"}, {"good", "1"}, {"bad", "0"}});
  CHECK(parse("a.csv", "Fine,\ngood,1\nbad,0\n").size() == 4);
  CHECK(parse("a.csv", "Fine,neutral\n" + repeat("good,positive\n", 30)).size() == 32);
  CHECK(parse("a.csv", "Great review\n\"so, so\"\n") == Grid{{"text"}, {"Great review"}, {"so, so"}});
}

TEST_CASE("a header is known by its names, by the cells below it, or by a flag") {
  CHECK(parse("input", "用户评论\n好,快\n\n慢\n") == Grid{{"用户评论"}, {"好,快"}, {""}, {"慢"}});
  CHECK(parse("input", "What did you think?,Q2\ngood,5\nbad,1\n")[0] == Texts{"What did you think?", "Q2"});
  CHECK(parse("input", "foo,bar\nhello,world\n", with(&InputConfig::text_column, "Foo"))[0] == Texts{"foo", "bar"});
  CHECK(parse("input", "text,label\n") == Grid{{"text", "label"}});
}

TEST_CASE("stray quotes stay in the text and swallow no rows") {
  CHECK(parse("a.tsv", "text\tlabel\n\"open\tpos\nplain\tneg\nshut\"\tpos\n\"a\" b\tneg\n\"x\ny\"\tpos\n") ==
        Grid{{"text", "label"},
             {"\"open", "pos"},
             {"plain", "neg"},
             {"shut\"", "pos"},
             {"\"a\" b", "neg"},
             {"x\ny", "pos"}});
  CHECK(parse("a.csv", "text,label\n\"open,pos\nplain,neg\n") ==
        Grid{{"text", "label"}, {"\"open", "pos"}, {"plain", "neg"}});
  const Log log;
  parse("a.csv", "text,label\n\"open,pos\nshut\",neg\n");
  CHECK_THAT(log.text(), ContainsSubstring("could be rows, read as one cell: 1, at line 2"));
}

TEST_CASE("an ambiguous row is refused with its line") {
  CHECK_THAT(refusal("a.csv", "text,label\nok,pos\nso, so,neg\n"), ContainsSubstring("a.csv, line 3: it has 3 cells"));
  CHECK_THAT(refusal("a.csv", "text,label\n\"so, so,neg\nok,pos\n"), ContainsSubstring("line 2: a quote opens a cell"));
}

TEST_CASE("a cell or a row past its limit is refused") {
  const std::string longest(kMaxCellBytes, 'a');
  CHECK(parse("a.csv", "text,label\n" + longest + ",pos\n")[1][0].size() == kMaxCellBytes);
  CHECK_THAT(refusal("a.csv", "text,label\na" + longest + ",pos\n"), ContainsSubstring("line 2: a cell is over"));
  CHECK_THAT(refusal("a.txt", repeat(longest, 9)), ContainsSubstring("line 1: a cell is over"));
  CHECK_THAT(refusal("a.csv", "text,label" + repeat(",x", kMaxColumns)), ContainsSubstring("16384 columns"));
}

TEST_CASE("fastText labels may stand anywhere in the line") {
  CHECK(parse("a.txt", "no label\n__label__1 , good, cheap\nbad __label__0\n") ==
        Grid{{"label", "text"}, {"", "no label"}, {"1", "good, cheap"}, {"0", "bad"}});
  CHECK_THAT(refusal("a.txt", "__label__a __label__b x\n"), ContainsSubstring("line 1: it has several labels"));
}

}  // namespace sentio::test
