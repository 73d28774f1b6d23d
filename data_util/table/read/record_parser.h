#pragma once

#include <cstdint>
#include <string_view>

#include "data_util/table/table.h"

namespace sentio::tables {

// The separator of a CSV file with one column.
constexpr char kNoSeparator = '\n';

// Splits CSV into cells, as RFC 4180 says. A quote that does not enclose its cell is part of the text.
class RecordParser {
 public:
  // From best to worst. kAroundRows is valid, but each line inside could be a row.
  enum class Quotes : uint8_t { kValid, kAroundRows, kStray, kUnclosed };

  struct Record {
    size_t size = 0;  // in bytes, with its line end
    Quotes quotes = Quotes::kValid;
  };

  explicit RecordParser(char separator) : separator_(separator) {}

  // Reads the record that `text` starts with.
  Record parse(std::string_view text, Row& row);

 private:
  Quotes classify_quotes(std::string_view text, size_t line_end, size_t close) const;
  bool are_whole_rows(std::string_view text, size_t until) const;

  char separator_;
  size_t width_ = 0;  // of the widest record so far
};

}  // namespace sentio::tables
