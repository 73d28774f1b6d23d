#include "data_util/table/read/separator.h"

#include <algorithm>
#include <span>
#include <vector>

#include "data_util/table/column_profile.h"
#include "data_util/table/limits.h"
#include "data_util/table/read/header.h"
#include "data_util/table/read/record_parser.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

// What shows that a character separates columns, and is not the punctuation of reviews; the weakest first.
enum class Evidence : uint8_t { kNone, kEvenRows, kTypedColumn, kHeader };

// The first records that are not blank.
std::vector<Row> sample_records(std::string_view text, char separator) {
  std::vector<Row> rows;
  RecordParser parser(separator);
  size_t at = 0;
  size_t bytes = 0;
  while (at < text.size() && bytes < kMebibyte && rows.size() < 200) {
    Row row;
    const size_t size = parser.parse(text.substr(at), row).size;
    at += size;
    bytes += size + row.cells.size() * sizeof(Cell);
    if (!is_blank(row)) rows.push_back(std::move(row));
  }
  return rows;
}

// Whether the row was cut where prose has its commas: before a space, or within a number such as 1,000.
bool is_split_prose(const Row& row) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return std::ranges::adjacent_find(row.cells, [&](const Cell& left, const Cell& right) {
           const auto digits = std::ranges::find_if_not(right.text, is_digit) - right.text.begin();
           return right.text.starts_with(' ') || (digits == 3 && !left.text.empty() && is_digit(left.text.back()));
         }) != row.cells.end();
}

bool has_header(std::span<const Row> rows, size_t width, bool named_as_table, const InputConfig& config) {
  return std::ranges::any_of(rows.first(std::min(rows.size(), kMostTitleRows)), [&](const Row& row) {
    int evidence = 0;
    for (const auto& cell : row.cells) evidence += name_evidence(cell, config);
    // One name is enough only where a header is expected.
    const bool is_where_header_goes =
        &row == rows.data() && (named_as_table || (rows.size() > 1 && row.cells.size() == width));
    return row.cells.size() > 1 && evidence >= (is_where_header_goes && !is_split_prose(row) ? 2 : 3);
  });
}

Evidence evidence_for(std::string_view text, char separator, bool named_as_table, const InputConfig& config) {
  auto rows = sample_records(text, separator);
  const size_t width = usual_width(rows);
  if (width == 1) return Evidence::kNone;
  if (has_header(rows, width, named_as_table, config)) return Evidence::kHeader;

  const size_t uneven = std::erase_if(rows, [&](const Row& row) { return row.cells.size() != width; });
  const bool is_even = uneven * 4 <= rows.size();
  const bool are_many = rows.size() >= (separator == '\t' ? 3 : 5);
  const bool is_prose = separator != '\t' && std::ranges::count_if(rows, is_split_prose) * 2 > std::ssize(rows);
  const TableProfile columns(width, rows);
  const bool has_typed_column = std::ranges::any_of(columns, [](const ColumnProfile& column) {
    const int64_t typed = column.numbers + column.label_words;
    return typed >= 2 && column.mostly(typed + 1);  // one more for a header
  });
  // Rows with no label may be shorter. Allow that if the separator is a tab, or the extension says CSV or TSV.
  const bool may_be_uneven = !is_prose && (separator == '\t' || (named_as_table && uneven <= rows.size()));
  if (has_typed_column && (is_even || may_be_uneven) && (are_many || !is_prose)) return Evidence::kTypedColumn;

  const bool repeats = are_many && std::ranges::any_of(columns, &ColumnProfile::repeats_few_values);
  const bool is_table =
      is_prose ? named_as_table && repeats : named_as_table || repeats || (are_many && separator != ',');
  return is_even && is_table ? Evidence::kEvenRows : Evidence::kNone;
}

}  // namespace

std::optional<char> find_separator(std::string_view text, bool named_as_table, const InputConfig& config) {
  Evidence best = Evidence::kNone;
  char separator = kNoSeparator;
  for (const char candidate : {'\t', ';', '|', ','}) {  // a tie goes to the one that is rarer in prose
    const auto evidence = evidence_for(text, candidate, named_as_table, config);
    if (evidence > best) separator = candidate;
    best = std::max(best, evidence);
  }
  if (best == Evidence::kHeader) return separator;
  // Outside a CSV file, a lone word such as "comment" may be a review as well, unless more lines follow it.
  const auto lines = sample_records(text, kNoSeparator);
  if (lines.size() > (named_as_table ? 0 : 1) && names_texts(lines[0].cells[0], config)) return kNoSeparator;
  if (best == Evidence::kNone && !named_as_table) return std::nullopt;
  return separator;
}

}  // namespace sentio::tables
