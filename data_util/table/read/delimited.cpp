#include "data_util/table/limits.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/record_parser.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

class Records {
 public:
  Records(TextStream text, char separator) : text_(std::move(text)), parser_(separator) {}

  const Source& source() const { return text_.source(); }

  bool next(Row& row) {
    const auto text = text_.ahead();
    if (text.empty()) {
      stray_quotes_.report(source());
      long_quotes_.report(source());
      return false;
    }
    row.line = text_.line();
    const auto record = parser_.parse(text, row);
    source().check(row);
    source().check_row(row.line, row.cells.size(), record.size);
    if (record.quotes == RecordParser::Quotes::kUnclosed) {
      source().fail_at(row.line,
                       "a quote opens a cell but does not close it within the limit of {} MiB; close it, and double "
                       "each quote inside the cell",
                       kMaxCellBytes / kMebibyte);
    }
    if (record.quotes == RecordParser::Quotes::kStray) stray_quotes_.add(row.line);
    if (record.quotes == RecordParser::Quotes::kAroundRows) long_quotes_.add(row.line);
    for (auto& cell : row.cells) {
      if (cell.text.starts_with('\'') && looks_like_formula(cell.text)) cell.text.erase(0, 1);
    }
    text_.skip(record.size);
    return true;
  }

 private:
  TextStream text_;
  RecordParser parser_;
  Tally stray_quotes_{"rows with a stray quote, kept as text"};
  Tally long_quotes_{"quotes around lines that could be rows, read as one cell"};
};

}  // namespace

Table open_delimited(TextStream text, char separator, const InputConfig& config) {
  const auto records = std::make_shared<Records>(std::move(text), separator);
  return open_grid(records->source(), [records](Row& row) { return records->next(row); }, std::nullopt, config);
}

}  // namespace sentio::tables
