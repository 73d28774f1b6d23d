#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "data_util/table/table.h"

namespace sentio::tables {

// A workbook holds dates, durations and percentages as numbers, and only a cell's style tells them apart.
class NumberFormats {
 public:
  void count_from_1904() { counts_from_1904_ = true; }

  // Formats come before the styles that use them.
  void add_format(size_t id, std::string_view code) { custom_[id] = parse(code); }
  void add_style(size_t format_id);

  // `digits` are those that the file has for a number, if it spells them.
  Cell cell(double number, size_t style, std::string_view digits = {}) const;

 private:
  struct Format {
    Cell::Kind kind = Cell::Kind::kNumber;
    uint8_t decimals = 0;       // of a percentage
    uint8_t padded_digits = 0;  // 5 for a postcode shown as "00000"
  };

  static Format built_in(size_t id);
  static Format parse(std::string_view code);

  bool counts_from_1904_ = false;
  std::map<size_t, Format> custom_;
  std::vector<Format> styles_;
};

}  // namespace sentio::tables
