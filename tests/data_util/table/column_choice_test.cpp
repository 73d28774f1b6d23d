#include "exports.h"

namespace sentio::test {
namespace {

Texts text_columns(const std::vector<Values>& columns, const InputConfig& config = {}) {
  return read_texts(csv_of(columns), config).text_columns;
}

// Beside a column of reviews and one of ids.
std::string label_column(std::vector<Values> columns) {
  columns.push_back({"id", {"{}"}});
  columns.push_back({"text", english()});
  try {
    return read_reviews(csv_of(columns, 300)).label_column;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

TEST_CASE("a column that is constant, mostly blank or not prose is not the text") {
  const std::vector<Texts> decoys{{"It is the same in every row."},
                                  {"please call me back {}", "", "", ""},
                                  {"https://shop.example/review/{}"},
                                  {"Yes", "No"},
                                  {"Very satisfied", "Neither satisfied nor dissatisfied"},
                                  {"{}"}};
  for (const auto& decoy : decoys) {
    CAPTURE(decoy);
    CHECK(text_columns({{"id", {"{}"}}, {"Comments", decoy}, {"Q2", english()}}) == Texts{"Q2"});
  }
  CHECK(text_columns({{"序号", {"{}"}}, {"收货地", {"某省某市某区科技园南路{}号某某大厦"}}, {"感受", chinese()}}) ==
        Texts{"感受"});
  CHECK_THAT(why_refused(csv_of({{"stars", {"1", "5"}}, {"review", {"https://shop.example/{}"}}})),
             ContainsSubstring("no column looks like the text; set text_column"));
}

TEST_CASE("a sparse or repetitive column is the text if nothing else is") {
  const Values blurb{"Product description", {"This great item {} is made so that it will last."}};
  CHECK(text_columns({blurb, {"review", {"", "", "Lamp {} is bad."}}}) == Texts{"review"});
  CHECK(text_columns({{"id", {"{}"}}, {"text", {"good", "bad"}}, {"label", {"1", "0"}}}) == Texts{"text"});
  CHECK(text_columns({{"id", {"{}"}}, {"text", {"row {}"}}}) == Texts{"text"});
}

TEST_CASE("a reply is known by its name or its voice, and is never part of the review") {
  const Texts answer{"Hello guest {}, it was a pleasure to have you, and we hope that you will come again very soon."};
  for (const auto* name : {"replyContent", "Owner response", "responseFromOwnerText", "商家回复", "掌柜解释"}) {
    CHECK(text_columns({{"stars", {"1", "5"}}, {"Q2", english()}, {name, answer}}) == Texts{"Q2"});
  }
  const Values thanks{"内容", {"亲，非常感谢您对小店的支持，期待第{}次光临！"}};
  CHECK(text_columns({{"评分", {"1", "5"}}, {"感受", chinese()}, thanks}) == Texts{"感受"});
  CHECK(text_columns({{"reply", english()}, {"label", {"1", "0"}}}) == Texts{"reply"});
}

TEST_CASE("a title and a follow-up join the text") {
  const auto csv = csv_of({{"Review", {"It broke {}.", ""}}, {"Title", {"Avoid", "Love it"}}, {"Rating", {"1", "5"}}});
  CHECK(read_reviews(csv).texts[0] == "Avoid It broke 0.");
  CHECK(read_reviews(csv).texts[1] == "Love it");
  CHECK(read_reviews(csv, with(&InputConfig::text_column, "review")).texts[0] == "It broke 0.");
  CHECK(text_columns({{"初评", chinese()}, {"追评", {"第二天拉肚子", "", ""}}, {"追评时间", {"2026-01-02"}}}) ==
        Texts{"初评", "追评"});
  CHECK(text_columns({{"id", {"{}"}}, {"Pros", english()}, {"Cons", english()}}) == Texts{"Pros", "Cons"});
}

TEST_CASE("the title of a product stays out, and so does any title beside targets") {
  CHECK(text_columns({{"title", {"Alien", "Toy Story"}}, {"review", english()}}) == Texts{"review"});
  CHECK(text_columns({{"product_title", {"Good Lamp {}"}}, {"review", english()}}) == Texts{"review"});
  CHECK(text_columns({{"title", {"Great {}"}}, {"text", english()}, {"target", {"Lamp", "Kettle"}}}) == Texts{"text"});
}

TEST_CASE("text_column takes several columns, and a name with a comma first") {
  const auto csv = csv_of({{"id", {"{}"}}, {"a", {"one"}}, {"b", {"two"}}, {"a,b", {"three"}}});
  const auto first_text = [&](const char* wanted) {
    return read_texts(csv, with(&InputConfig::text_column, wanted)).texts[0];
  };
  CHECK(first_text("b, a") == "two one");
  CHECK(first_text("a,b") == "three");
  CHECK(first_text("a,b,2") == "three one");
  CHECK_THAT(error_of([&] { first_text("a,c"); }), ContainsSubstring(R"(no column "c")"));
}

TEST_CASE("a label needs a name or values that say so, or to be the only other column") {
  for (const auto& other :
       std::vector<Values>{{"worker", {"1", "2", "3"}}, {"网点", {"东", "西"}}, {"category", {"Books", "Toys"}}}) {
    CHECK_THAT(label_column({other}), ContainsSubstring("it has no labels") &&
                                          ContainsSubstring(fmt::format(R"((such as "{}"))", other.cycle[0])));
  }
  CHECK(label_column({{"worker", {"1", "2"}}, {"Q1", {"Satisfied", "Very dissatisfied"}}}) == "Q1");
  CHECK(label_column({{"mood", {"joy", "anger"}}}) == "mood");
  CHECK(read_reviews(csv_of({{"text", english()}, {"mine", {"a", "b"}}})).label_column == "mine");
  CHECK_THAT(why_refused(csv_of({{"门店", {"东", "西"}}, {"评论", chinese()}})), ContainsSubstring("it has no labels"));
}

TEST_CASE("a column named label is the label, and a mostly blank column ties with no full one") {
  CHECK(label_column({{"label", {"class {}"}}, {"rating", {"1", "5"}}}) == "label");
  CHECK(label_column({{"gold", {"positive", "", "", ""}}, {"crowd", {"positive", "negative"}}}) == "crowd");
}

TEST_CASE("dotted names are read past their wrappers") {
  const auto feed = read_reviews(csv_of({{"author.name.label", {"user{}"}},
                                         {"im:rating.label", {"5", "1"}},
                                         {"im:version.label", {"2.1", "2.2"}},
                                         {"title.label", {"Great buy", "Terrible"}},
                                         {"content.label", english()}}));
  CHECK(feed.text_columns == Texts{"title.label", "content.label"});
  CHECK(feed.label_column == "im:rating.label");
  CHECK(label_column({{"annotations.completed_by", {"1", "2"}},
                      {"annotations.result.value.choices", {"Positive", "Negative"}},
                      {"predictions.result.value.choices", {"Negative", "Positive"}}}) ==
        "annotations.result.value.choices");
}

}  // namespace sentio::test
