// A row on three lines: the text with $T$ in place of its target, the target, and the label.
#include "data_util/table/read/formats.h"
#include "data_util/text/words.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

class ThreeLineReader : public FixedColumns {
 public:
  explicit ThreeLineReader(TextStream text)
      : FixedColumns({"text", "target", "label", "offset"}),
        source_(text.source()),
        lines_(open_plain_lines(std::move(text))) {}

  bool next(Row& row) override {
    std::string text;
    while (text.empty()) {
      if (!lines_->next(row)) return false;
      text = trim(row.cells[0].text);
    }
    const size_t first = text.find(kTargetMark);
    const std::string target = next_line();
    if (first == std::string::npos || target.empty()) {
      source_.fail_at(row.line, "expected three lines: a text with {}, its target and its label", kTargetMark);
    }
    for (size_t at = first; at != std::string::npos; at = text.find(kTargetMark, at + target.size())) {
      text.replace(at, kTargetMark.size(), target);
      source_.check_cell(row.line, text.size());
    }
    const auto offset = std::to_string(count_code_points(std::string_view(text).substr(0, first)));
    std::string label = next_line();
    if (label.contains(kTargetMark)) source_.fail_at(row.line, "its label is missing");
    row.cells = {{std::move(text)}, {target}, {std::move(label)}, {offset, Cell::Kind::kNumber}};
    return true;
  }

 private:
  std::string next_line() {
    Row line;
    if (!lines_->next(line)) return "";
    return std::string(trim(line.cells[0].text));
  }

  Source source_;
  Table lines_;
};

}  // namespace

Table open_three_lines(TextStream text) {
  return std::make_unique<ThreeLineReader>(std::move(text));
}

}  // namespace sentio::tables
