#pragma once

#include <string>
#include <vector>

#include "data_util/table/read/number_formats.h"
#include "data_util/table/read/xls_records.h"

namespace sentio::tables {

// The parts of an xls file that its sheets share.
struct XlsBook {
  struct SheetEntry {
    std::string name;
    size_t offset;  // in the stream
    bool is_hidden;
  };

  Source source;
  std::string stream;
  std::string code_page = {};  // of Excel 95
  std::vector<SheetEntry> sheets = {};
  std::vector<std::string> strings = {};
  NumberFormats formats = {};
};

XlsBook read_xls_book(const Source& source);

}  // namespace sentio::tables
