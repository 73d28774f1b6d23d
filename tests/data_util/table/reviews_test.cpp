#include "tables.h"

namespace sentio::test {
namespace {

// The last row's text and label.
Texts last_review(std::string_view csv, const InputConfig& config = {}) {
  const Scratch scratch;
  ReviewReader reviews(scratch.write("a.csv", csv), config, ReviewReader::Need::kTextsAndLabels);
  Texts last;
  for (Row row; reviews.next(row);) last = {reviews.text(row), reviews.label(row)};
  return last;
}

}  // namespace

TEST_CASE("columns are found by their names") {
  const Texts expected{"ok", "pos"};
  CHECK(last_review("review_id,Product Title,reviewText,Stars,SENTIMENT\n1,A long title,ok,5, pos \n") == expected);
  CHECK(last_review("序号,评价,评论内容,商家回复内容\n1,pos,ok,谢谢您的光临\n") == expected);
  CHECK(last_review("text,predicted_label,confidence,score_pos,mine\nok,neg,0.9,0.1,pos\n") == expected);
  CHECK(last_review("reviews.label,reviews.text\npos,ok\n") == expected);
  CHECK(last_review("category,body,Rating (1-5)\nbook,ok,4\n") == Texts{"ok", "4"});
}

TEST_CASE("columns are found by their contents, and the choice is logged") {
  const Log log;
  CHECK(last_review("a81f3c,1,it was good\nb7723d,0,it was bad\nc01f2e,1,very nice\nd99a01,0,not for me\n") ==
        Texts{"not for me", "0"});
  CHECK_THAT(log.text(), ContainsSubstring(R"(texts from column 3 "column_3", labels from column 2 "column_2")"));
  CHECK(last_review("it was good,1\nit was bad,0\n") == Texts{"it was bad", "0"});
}

TEST_CASE("labels are found however far down they start") {
  const auto unlabelled = repeat("so so,web,\nnot bad,app,\n", 1500);
  CHECK(last_review("text,via,Ann\n" + unlabelled + "good,web,positive\n") == Texts{"good", "positive"});
  CHECK(last_review("text,via,label\n" + unlabelled + "good,web,7\n") == Texts{"good", "7"});
}

TEST_CASE("a doubt lists the columns and the flag, which settles it") {
  const std::string csv = "review,comment,polarity,sentiment\nit is good,it is fine,1,0\n";
  CHECK_THAT(
      error_of([&] { last_review(csv); }),
      ContainsSubstring(R"(1 "review" (such as "it is good"), 2 "comment" (such as "it is fine"); set text_column)"));
  auto config = with(&InputConfig::text_column, "COMMENT");
  CHECK_THAT(error_of([&] { last_review(csv, config); }),
             ContainsSubstring(R"(3 "polarity" (such as "1"), 4 "sentiment" (such as "0"); set label_column)"));
  config.label_column = "4";
  CHECK(last_review(csv, config) == Texts{"it is fine", "0"});
  config.label_column = "5";
  CHECK_THAT(error_of([&] { last_review(csv, config); }), ContainsSubstring(R"(no column "5")"));
  CHECK_THAT(error_of([] { last_review("text,predicted_label\ngood,positive\n"); }),
             ContainsSubstring("no column looks like the label"));
}

TEST_CASE("spellings of one label have one key") {
  for (const auto* spelling : {"Positive", " positive\u00A0", "ＰＯＳＩＴＩＶＥ", "positive."})
    CHECK(label_key(spelling) == "positive");
  for (const auto* spelling : {"1", "1.0", "+1", "１", "1e0"}) CHECK(label_key(spelling) == "1");
  CHECK(label_key("−1") == "-1");
  CHECK(label_key("12345678901234567890") != label_key("12345678901234567891"));
}

}  // namespace sentio::test
