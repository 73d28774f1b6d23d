#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/read/number_formats.h"
#include "data_util/table/read/zipped_xml.h"

namespace sentio::tables {

// Collects the text of a cell, which may come in runs of different fonts and with phonetic guides (rPh) to skip.
class CellText {
 public:
  void open(std::string_view tag);
  void close(std::string_view tag);
  void add(std::string_view text);
  size_t size() const { return text_.size(); }
  std::string take();

 private:
  std::string text_;
  bool in_text_ = false;
  bool in_phonetic_ = false;
};

// The parts of an xlsx file that its sheets share.
class XlsxBook {
 public:
  struct SheetEntry {
    std::string name;
    std::string part;
    bool is_hidden;
  };

  explicit XlsxBook(Source source);

  const Archive& archive() const { return archive_; }
  const std::vector<SheetEntry>& sheets() const { return sheets_; }

  // The cell whose attributes t and s are `type` and `style`.
  Cell cell(std::string_view type, size_t style, std::string value) const;

 private:
  void read_strings(const std::string& part);
  void read_styles(const std::string& part);

  Archive archive_;
  std::vector<SheetEntry> sheets_;
  std::string strings_;  // the shared strings, concatenated
  std::vector<size_t> string_starts_{0};
  NumberFormats formats_;
};

bool is_true(std::string_view attribute);

// A count or a position in an attribute, or `fallback` if there is none.
size_t parse_index(std::string_view text, size_t fallback = 0);

}  // namespace sentio::tables
