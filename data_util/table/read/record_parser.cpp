#include "data_util/table/read/record_parser.h"

#include <algorithm>

#include "data_util/table/limits.h"
#include "data_util/table/read/text_stream.h"

namespace sentio::tables {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

size_t skip_spaces(std::string_view text, size_t at) {
  while (at < text.size() && text[at] == ' ') ++at;
  return at;
}

size_t find_closing_quote(std::string_view text, size_t open) {
  size_t at = text.find('"', open + 1);
  while (at != kNotFound && text.substr(at).starts_with(R"("")")) at = text.find('"', at + 2);
  return at;
}

// The usual line ends need no search.
size_t line_end_size(std::string_view text) {
  if (text.starts_with('\n')) return 1;
  if (text.starts_with("\r\n")) return 2;
  return first_line(text).size_with_end;
}

void assign_unquoted(std::string& cell, std::string_view inside) {
  cell.clear();
  for (size_t quote = inside.find('"'); quote != kNotFound; quote = inside.find('"')) {
    cell += inside.substr(0, quote + 1);
    inside.remove_prefix(quote + 2);
  }
  cell += inside;
}

}  // namespace

RecordParser::Record RecordParser::parse(std::string_view text, Row& row) {
  Record record;
  size_t line_end = first_line(text).text.size();
  size_t count = 0;
  for (size_t start = 0, end = 0; start <= line_end && count <= kMaxColumns; start = end + 1) {
    if (count == row.cells.size()) row.cells.emplace_back();
    auto& cell = row.cells[count];
    ++count;
    cell.kind = Cell::Kind::kText;
    if (const size_t open = skip_spaces(text, start); open < line_end && text[open] == '"') {
      const size_t close = find_closing_quote(text, open);
      const auto quotes = classify_quotes(text, line_end, close);
      record.quotes = std::max(record.quotes, quotes);
      if (quotes < Quotes::kStray) {
        assign_unquoted(cell.text, text.substr(open + 1, close - open - 1));
        end = skip_spaces(text, close + 1);
        if (end > line_end) line_end = end + first_line(text.substr(end)).text.size();
        continue;
      }
    }
    end = std::min(text.substr(0, line_end).find(separator_, start), line_end);
    cell.text.assign(text, start, end - start);
  }
  row.cells.resize(count);
  width_ = std::max(width_, count);
  record.size = line_end + line_end_size(text.substr(line_end));
  return record;
}

// Whether a quote at the start of a cell, and the one at `close`, enclose that cell.
RecordParser::Quotes RecordParser::classify_quotes(std::string_view text, size_t line_end, size_t close) const {
  const size_t after = close == kNotFound ? kNotFound : skip_spaces(text, close + 1);
  const bool ends_cell =
      after == text.size() ||
      (after != kNotFound && (text[after] == separator_ || text[after] == '\n' || text[after] == '\r'));
  if (close < line_end) return ends_cell ? Quotes::kValid : Quotes::kStray;
  if (ends_cell && (separator_ == kNoSeparator || !are_whole_rows(text, close))) return Quotes::kValid;
  // Two stray quotes may pair up by chance. That is the likelier case in TSV, which is mostly written with no quoting.
  if (separator_ == '\t') return Quotes::kStray;
  if (ends_cell) return Quotes::kAroundRows;
  const size_t next_line = line_end + first_line(text.substr(line_end)).size_with_end;
  return are_whole_rows(text, next_line) ? Quotes::kStray : Quotes::kUnclosed;
}

// Whether each line that starts by `until` has the cells of a row, with quotes taken as text.
bool RecordParser::are_whole_rows(std::string_view text, size_t until) const {
  const auto cells = [&](const Line& line) -> size_t { return std::ranges::count(line.text, separator_) + 1; };
  const size_t width = width_ > 0 ? width_ : cells(first_line(text));
  for (size_t start = 0; start <= until && start < text.size();) {
    const auto line = first_line(text.substr(start));
    if (cells(line) != width) return false;
    start += line.size_with_end;
  }
  return true;
}

}  // namespace sentio::tables
