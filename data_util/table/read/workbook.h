#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "data_util/table/read/formats.h"
#include "data_util/table/read/merged_cells.h"

// What xlsx and xls have in common.
namespace sentio::tables {

// The rows of a sheet that hold a value, each up to its last value.
class SheetRows {
 public:
  virtual ~SheetRows() = default;

  virtual bool next(Row& row) = 0;

  // What the file says that no row is wider than, or 0. It is known once a row has been read.
  virtual size_t claimed_width() const = 0;

  // Those that span several rows.
  virtual std::vector<MergedRange> merged_ranges() const = 0;

  // Known once a row has been read.
  const std::set<size_t>& hidden_columns() const { return hidden_columns_; }

  // Logs the cells that were read as blank.
  void report(const Source& source);

 protected:
  // From 0, and `last` too.
  void hide_columns(size_t first, size_t last);

  Tally errors_{"cells with an error such as #VALUE!, read as blank"};
  Tally unsaved_{"formulas with no saved value, read as blank; to get theirs, open the file in Excel and save it"};

 private:
  std::set<size_t> hidden_columns_;
};

struct Sheet {
  std::string name;
  bool is_hidden = false;
  std::function<std::unique_ptr<SheetRows>()> open;
};

// Reads the sheet that the user named, or the only one with data.
Table open_workbook(const Source& source, const std::vector<Sheet>& sheets, const InputConfig& config);

}  // namespace sentio::tables
