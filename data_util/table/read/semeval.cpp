// SemEval-2014 task 4: a row for each aspectTerm of each sentence.
#include <deque>

#include "data_util/table/limits.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/xml.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

class SemEvalReader : public FixedColumns {
 public:
  explicit SemEvalReader(TextStream text)
      : FixedColumns({"id", "text", "target", "polarity", "offset"}), text_(std::move(text)) {
    text_.skip(trim(text_.ahead()).data() - text_.ahead().data());
    lines_skipped_ = text_.line() - 1;
  }

  bool next(Row& row) override {
    constexpr size_t kPieceBytes = 16 << 10;
    while (ready_.empty() && !ended_) {
      const auto piece = text_.ahead().substr(0, kPieceBytes);
      ended_ = piece.empty();
      xml_.feed(piece);
      text_.skip(piece.size());
    }
    if (ready_.empty()) {
      without_target_.report(text_.source());
      return false;
    }
    row = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

 private:
  enum Column : uint8_t { kId, kText, kTarget, kPolarity, kOffset, kColumns };

  int64_t line() const { return xml_.line() + lines_skipped_; }

  void open(const XmlTag& tag) {
    in_text_ = tag.name == "text";
    if (tag.name == "sentence") {
      sentence_ = {std::vector<Cell>(kColumns), line()};
      sentence_.cells[kId].text = tag["id"];
    } else if (tag.name == "aspectTerm") {
      Row& term = terms_.emplace_back(std::vector<Cell>(kColumns), line());
      term.cells[kTarget].text = tag["term"];
      term.cells[kPolarity].text = tag["polarity"];
      term.cells[kOffset].text = tag["from"];
      text_.source().check_row(line(), kColumns, terms_.size() * sentence_.cells[kText].text.size());
    }
  }

  void close(std::string_view name) {
    in_text_ = false;
    if (name != "sentence") return;
    if (terms_.empty() && text_.source().keeps_texts_with_no_target) terms_.push_back(sentence_);
    if (terms_.empty()) without_target_.add(sentence_.line);
    for (Row& term : terms_) {
      for (const Column column : {kId, kText}) term.cells[column] = sentence_.cells[column];
      ready_.push_back(std::move(term));
    }
    terms_.clear();
  }

  void add_text(std::string_view more) {
    if (!in_text_) return;
    std::string& text = sentence_.cells[kText].text;
    text += more;
    text_.source().check_cell(line(), text.size());
  }

  TextStream text_;
  int64_t lines_skipped_ = 0;
  XmlParser xml_{{[this](const XmlTag& tag) { open(tag); }, [this](std::string_view name) { close(name); },
                  [this](std::string_view more) { add_text(more); }},
                 [this](std::string_view cause) { text_.source().fail_at(line(), "its XML is broken: {}", cause); },
                 "UTF-8"};
  Row sentence_{std::vector<Cell>(kColumns)};
  std::vector<Row> terms_;  // of that sentence
  std::deque<Row> ready_;
  bool in_text_ = false;
  bool ended_ = false;
  Tally without_target_{"sentences with no aspectTerm, skipped"};
};

}  // namespace

Table open_semeval(TextStream text) {
  return std::make_unique<SemEvalReader>(std::move(text));
}

}  // namespace sentio::tables
