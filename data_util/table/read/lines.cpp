#include "data_util/table/read/formats.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

// Puts each line in the last column.
class LineReader : public FixedColumns {
 public:
  LineReader(TextStream text, std::vector<std::string> columns)
      : FixedColumns(std::move(columns)), text_(std::move(text)) {}

  bool next(Row& row) override {
    const auto line = first_line(text_.ahead());
    if (line.size_with_end == 0) return false;
    row.line = text_.line();
    source().check_cell(row.line, line.text.size());
    row.cells.resize(columns_.size());
    row.cells.back().text = line.text;
    for (auto& cell : row.cells) cell.kind = Cell::Kind::kText;
    text_.skip(line.size_with_end);
    return true;
  }

 protected:
  const Source& source() const { return text_.source(); }

 private:
  TextStream text_;
};

// Moves a word such as "__label__4" from anywhere in the line to a column of its own.
class FastTextReader : public LineReader {
 public:
  explicit FastTextReader(TextStream text) : LineReader(std::move(text), {"label", "text"}) {}

  bool next(Row& row) override {
    if (!LineReader::next(row)) return false;
    auto& label = row.cells[0].text;
    auto& text = row.cells[1].text;
    label.clear();
    const size_t start = text.find(kFastTextLabel);
    if (start == std::string::npos) return true;
    const size_t end = std::min(text.find_first_of(" \t,", start), text.size());
    label.assign(text, start + kFastTextLabel.size(), end - start - kFastTextLabel.size());
    text.erase(start, text.find_first_not_of(" \t,", end) - start);
    if (start > 0) text = std::string(trim(text));
    if (text.contains(kFastTextLabel)) source().fail_at(row.line, "it has several labels; keep one");
    return true;
  }
};

}  // namespace

Table open_plain_lines(TextStream text) {
  return std::make_unique<LineReader>(std::move(text), std::vector<std::string>{"text"});
}

Table open_fasttext(TextStream text) {
  return std::make_unique<FastTextReader>(std::move(text));
}

}  // namespace sentio::tables
