#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "data_util/table/read/source.h"

// The container of Office files from before 2007 (MS-CFB): a small file system, whose streams are chains of sectors.
namespace sentio::tables {

[[noreturn]] void fail_as_damaged_xls(const Source& source);

// A little-endian number. Throws InputError if `bytes` end before it does.
template <typename Number>
Number number_at(std::string_view bytes, size_t offset, const Source& source) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) fail_as_damaged_xls(source);
  std::array<char, sizeof(Number)> copy{};
  bytes.copy(copy.data(), copy.size(), offset);
  return std::bit_cast<Number>(copy);
}

// The bytes of the stream "Workbook", or of Excel 95's "Book". Nothing if the file has neither.
std::optional<std::string> read_workbook_stream(const Source& source);

}  // namespace sentio::tables
