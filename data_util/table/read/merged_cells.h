#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "data_util/table/read/source.h"

namespace sentio::tables {

// Cells that are shown as one. A file holds their value in the first alone.
struct MergedRange {
  int64_t first_line = 0;
  int64_t last_line = 0;
  size_t column = 0;  // the leftmost
};

// Copies a range's value down to the rows that it spans. Never sideways, or a title would look like a header.
class MergedCells {
 public:
  explicit MergedCells(std::vector<MergedRange> ranges);

  // Takes the rows of a sheet in order. Returns whether it filled a cell.
  bool fill(Row& row);

 private:
  struct OpenRange {
    int64_t last_line = 0;
    Cell value;
  };

  std::vector<MergedRange> ranges_;  // by first line
  size_t next_range_ = 0;
  std::map<size_t, OpenRange> open_;  // by column
};

}  // namespace sentio::tables
