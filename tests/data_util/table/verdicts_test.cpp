#include "tables.h"

namespace sentio::test {

TEST_CASE("only an accepted label is read") {
  const auto* bytes = R"({"text": "a", "label": "pos", "answer": "accept"}
                         {"text": "b", "label": "pos", "answer": "reject"}
                         {"text": "c", "label": "neg", "answer": "ignore"})";
  const Log log;
  CHECK(parse("a", bytes) ==
        Grid{{"text", "label", "answer"}, {"a", "pos", "accept"}, {"b", "", "reject"}, {"c", "", "ignore"}});
  CHECK_THAT(log.text(), ContainsSubstring("2, at lines 2, 3"));

  InputConfig verbatim;
  verbatim.verbatim = true;
  CHECK(parse("a", bytes, verbatim)[2][1] == "pos");
}

TEST_CASE("a survey's answers are no verdicts") {
  CHECK(parse("a.csv", "answer,label\nreject,neg\nI like it,pos\n")[1] == Texts{"reject", "neg"});
}

}  // namespace sentio::test
