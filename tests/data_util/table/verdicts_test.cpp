#include "tables.h"

namespace sentio::test {
namespace {

Texts labels_in(std::string_view bytes, const InputConfig& config = {}) {
  const Scratch scratch;
  ReviewReader reviews(scratch.write("a", bytes), config, ReviewReader::Need::kTextsAndLabels);
  Texts labels;
  for (Row row; reviews.next(row);) labels.push_back(reviews.label(row));
  return labels;
}

}  // namespace

TEST_CASE("only accepted labels are read, and the others keep their cells") {
  const auto* bytes = R"({"text": "it is good", "label": "pos", "answer": "accept"}
                         {"text": "it is bad", "label": "pos", "answer": "reject"}
                         {"text": "it is here", "label": "neg", "answer": "ignore"})";
  const Log log;
  CHECK(labels_in(bytes) == Texts{"pos", "", ""});
  CHECK_THAT(log.text(), ContainsSubstring("2, at lines 2, 3"));
  CHECK(parse("a", bytes)[2][1] == "pos");

  InputConfig verbatim;
  verbatim.verbatim = true;
  CHECK(labels_in(bytes, verbatim) == Texts{"pos", "pos", "neg"});
}

TEST_CASE("a survey's answers are no verdicts") {
  CHECK(labels_in("answer,label\nreject,neg\nI like it,pos\n") == Texts{"neg", "pos"});
}

TEST_CASE("annotators who disagree leave a row unlabelled") {
  const Log log;
  CHECK(labels_in(R"([{"text": "it is good", "label": ["pos"]}, {"text": "it is so so", "label": ["pos", "neg"]}])") ==
        Texts{"pos", ""});
  CHECK_THAT(log.text(), ContainsSubstring("several labels"));
}

}  // namespace sentio::test
