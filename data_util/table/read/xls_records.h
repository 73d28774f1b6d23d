#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data_util/table/read/compound_file.h"

namespace sentio::tables {

// The records that matter here, by their names in MS-XLS.
enum class XlsRecord : uint16_t {
  kFormula = 0x06,
  kEof = 0x0A,
  kDate1904 = 0x22,
  kFilePass = 0x2F,
  kContinue = 0x3C,
  kCodePage = 0x42,
  kColInfo = 0x7D,
  kBoundSheet = 0x85,
  kMulRk = 0xBD,
  kRString = 0xD6,
  kXf = 0xE0,
  kMergeCells = 0xE5,
  kSst = 0xFC,
  kLabelSst = 0xFD,
  kNumber = 0x203,
  kLabel = 0x204,
  kBoolErr = 0x205,
  kString = 0x207,
  kRk = 0x27E,
  kFormat = 0x41E,
  kBof = 0x809,
};

// Reads the records of a workbook's stream, each a type, a size and that many bytes. A long one goes on in Continue
// records. Whatever would pass the end throws InputError.
class XlsRecords {
 public:
  XlsRecords(const Source& source, std::string_view stream, size_t offset)
      : source_(&source), stream_(stream), next_offset_(offset) {}

  XlsRecord next();

  // The bytes that are left of the record, less any Continue records.
  std::string_view rest() const { return rest_; }
  bool has_more() const;

  template <typename Number>
  Number read() {
    if (rest_.empty()) enter_continuation();
    const auto number = number_at<Number>(rest_, 0, *source_);
    rest_.remove_prefix(sizeof number);
    return number;
  }

  void skip(size_t bytes);

  // A text of `length` characters, as UTF-8. Only Excel 95 has a `code_page`; later versions have Unicode.
  std::string read_text(size_t length, const std::string& code_page);

 private:
  void enter_continuation();
  std::string read_unicode(size_t length);

  const Source* source_;
  std::string_view stream_;
  size_t next_offset_;
  std::string_view rest_;
};

}  // namespace sentio::tables
