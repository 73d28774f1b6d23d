#include "data_util/table/read/merged_cells.h"

#include <algorithm>

namespace sentio::tables {

MergedCells::MergedCells(std::vector<MergedRange> ranges) : ranges_(std::move(ranges)) {
  std::ranges::sort(ranges_, {}, &MergedRange::first_line);
}

bool MergedCells::fill(Row& row) {
  std::erase_if(open_, [&](const auto& entry) { return entry.second.last_line < row.line; });
  bool filled = false;
  for (const auto& [column, range] : open_) {
    if (column >= row.cells.size() || !row.cells[column].text.empty()) continue;
    row.cells[column] = range.value;
    filled = true;
  }
  for (; next_range_ < ranges_.size() && ranges_[next_range_].first_line <= row.line; ++next_range_) {
    const MergedRange& range = ranges_[next_range_];
    if (range.first_line < row.line || range.column >= row.cells.size()) continue;
    const Cell& first = row.cells[range.column];
    if (!first.text.empty()) open_[range.column] = {range.last_line, first};
  }
  return filled;
}

}  // namespace sentio::tables
