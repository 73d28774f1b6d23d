#include "data_util/table/html_entities.h"
#include "data_util/table/stock_lines.h"
#include "exports.h"

namespace sentio::test {

TEST_CASE("further header rows are skipped and logged, and the first names the columns") {
  const std::string rows = repeat("2026-03-02,100,Satisfied,It is good.\n2026-03-03,90,Dissatisfied,It broke.\n", 3);
  for (const std::string subheaders :
       {"Start Date,Progress,How was it?,Please tell us why.\n", ",,Response,Open-Ended Response\n", "\n,%,,\n",
        "日期,进度,满意度,评论\n"
        R"({"Id": 1},{"Id": 2},{"Id": 3},{"Id": 4})"
        "\n"}) {
    const Log log;
    const std::string csv = fmt::format("StartDate,Progress,Q1,Comment\n{}{}", subheaders, rows);
    const auto grid = parse("a.csv", csv, with(&InputConfig::text_column, "Comment"));
    CHECK(grid[0] == Texts{"StartDate", "Progress", "Q1", "Comment"});
    CHECK(grid.size() == 7);
    CHECK(parse("a.csv", csv).size() == 7);
    CHECK_THAT(log.text(), ContainsSubstring("further rows of the header, skipped"));
  }
  CHECK(parse("a.csv", "text,label\n评论,标签\ngood,1\nbad,0\n") ==
        Grid{{"text", "label"}, {"good", "1"}, {"bad", "0"}});
  CHECK(parse("a.csv", "text,label\n评论,标签\ngood,1\nbad,0\n", verbatim()).size() == 4);
}

TEST_CASE("an odd first review is no header") {
  for (const std::string first : {"Why?,conflict\n", "Fine,\n", "Review,N/A\n", "Comment,neutral\n"}) {
    CHECK(parse("a.csv", "text,label\n" + first + repeat("good,positive\nbad,negative\n", 3)).size() == 8);
  }
}

TEST_CASE("a totals row is skipped and logged") {
  const std::string table = "id,review,rating\n1,Average,3\n2,Total junk,1\n";
  for (const std::string totals :
       {"Total,2,4\n", ",Grand total:,4\n", "合计,2条,\n平均,,2\n", ",Average,2.25\n", "共2条记录\n"}) {
    const Log log;
    CHECK(read_reviews(table + totals).texts == Texts{"Average", "Total junk"});
    CHECK_THAT(log.text(), ContainsSubstring("rows of totals, skipped") && ContainsSubstring(" 4"));
    CHECK(parse("a.csv", table + totals, verbatim()).size() > 3);
  }
}

TEST_CASE("a stock line is known however it is worded, and a review that mentions one is not") {
  for (const auto* line :
       {"此用户没有填写评价。", "评价方未及时做出评价,系统默认好评!", "用户未点评，系统默认好评", "該買家沒有留下評論",
        "该用户觉得商品非常好，给出了5星好评", "（跳过）", "(空)", "无", "[deleted]", "N/A", "No comment provided.",
        "(No review text)", "The user didn’t write a review, and has left just a rating.",
        "This customer did not leave a comment."}) {
    CAPTURE(line);
    CHECK(tables::is_stock_line(line));
  }
  for (const auto* line : {"No comment, just awful", "默认好评吧，懒得说", "好评", "Empty", "无语", "no", "...", "",
                           "The seller did not leave feedback"}) {
    CAPTURE(line);
    CHECK_FALSE(tables::is_stock_line(line));
  }
}

TEST_CASE("a stock line leaves a row with no text, and is logged") {
  const Log log;
  const std::string csv = "评论,追评\n很好,\n系统默认好评,\n系统默认好评,后来坏了\n";
  CHECK(read_texts(csv).texts == Texts{"很好", "", "后来坏了"});
  CHECK_THAT(log.text(), ContainsSubstring("stock lines") && ContainsSubstring("2, at lines 3, 4"));
  CHECK(read_texts(csv, verbatim()).texts[1] == "系统默认好评");
}

TEST_CASE("HTML entities are decoded, and other ampersands stay") {
  using tables::decode_entities;
  CHECK(decode_entities("can&#039;t &lt;3 &#x1F600;&hellip;&#146;&#32;&amp;quot;") == "can't <3 😀…’ \"");
  CHECK(decode_entities("fish &amp; chips &amp;") == "fish & chips &");
  const std::string plain = "AT&T, R&D; &notes; ?a=1&copy=2 <br /> &#; &";
  CHECK(decode_entities(plain) == plain);
  CHECK(read_texts("text\nit&#39;s\nok\n").texts[0] == "it's");
  CHECK(read_texts("text\nit&#39;s\nok\n", verbatim()).texts[0] == "it&#39;s");
}

TEST_CASE("a target is found at its offset in a text with entities") {
  const Scratch scratch;
  const auto path = scratch.write("a.csv", "text,target,offset\n&quot;&quot;&quot;B&amp;O or B&amp;O,B&amp;O,18\n");
  ReviewReader reader(path, {}, ReviewReader::Need::kTexts);
  Row row;
  REQUIRE(reader.next(row));
  CHECK(reader.text(row) == R"("""B&O or B&O)");
  CHECK(reader.target() == Span{3, 6});
  CHECK(row.cells[0].text.starts_with("&quot;"));
}

TEST_CASE("a label at one end of each line is never read as text") {
  for (const auto* layout : {"{0}@{1}\n", "{0} ### {1}\n", "[{1}] {0}\n", "{1}: {0}\n", "{1} {0}\n"}) {
    CAPTURE(layout);
    const auto lines = repeat(fmt::format(fmt::runtime(layout), "Mail me@home :)", "positive") +
                                  fmt::format(fmt::runtime(layout), "@shop it broke .", "negative"),
                              6);
    const auto reviews = read_reviews(lines);
    CHECK(Texts{reviews.texts[0], reviews.texts[1]} == Texts{"Mail me@home :)", "@shop it broke ."});
    CHECK(reviews.labels[1] == "negative");
    CHECK(read_texts(lines).texts == reviews.texts);
    CHECK_THAT(read_texts(lines, verbatim()).texts[0], ContainsSubstring("positive"));
  }
  CHECK(read_texts(repeat("The test was positive\nThe test was negative\n", 6)).texts[0] == "The test was positive");
  CHECK(read_texts("1 good\n2 bad\n3 fine\n").texts[0] == "1 good");
}

}  // namespace sentio::test
