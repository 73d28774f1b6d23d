#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data_util/table/read/formats.h"

// What xlsx and xls have in common.
namespace sentio::tables {

// The rows of a sheet that hold a value, each up to its last value.
class SheetRows {
 public:
  virtual ~SheetRows() = default;

  virtual bool next(Row& row) = 0;

  // What the file says that no row is wider than, or 0. It is known once a row has been read.
  virtual size_t claimed_width() const = 0;
};

struct Sheet {
  std::string name;
  bool is_hidden = false;
  std::function<std::unique_ptr<SheetRows>()> open;
};

// Reads the sheet that the user named, or the only one with data.
Table open_workbook(const Source& source, const std::vector<Sheet>& sheets, const InputConfig& config);

// In the fewest digits that give the value back.
Cell number_cell(double value);

}  // namespace sentio::tables
