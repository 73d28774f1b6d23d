#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "data_util/table/limits.h"
#include "data_util/table/table.h"

namespace sentio::tables {

// Overwrites a row with the next one, or returns false at the end.
using NextRow = std::function<bool(Row&)>;

// Buffers the first rows of a stream as a sample. next() still returns every row.
class LookAhead {
 public:
  LookAhead() = default;

  explicit LookAhead(NextRow rest, size_t count = 1000) : rest_(std::move(rest)) {
    size_t bytes = 0;
    while (sample_.size() < count && bytes < 2 * kMaxRowBytes) {
      Row row;
      ended_ = !rest_(row);
      if (ended_) break;
      for (const auto& cell : row.cells) bytes += sizeof cell + cell.text.size();
      sample_.push_back(std::move(row));
    }
  }

  // The buffered rows that have been neither read nor skipped.
  std::span<const Row> sample() const { return std::span(sample_).subspan(consumed_); }
  bool sample_is_all() const { return ended_; }
  void skip(size_t count) { consumed_ += count; }

  bool next(Row& row) {
    if (consumed_ < sample_.size()) {
      row = std::move(sample_[consumed_]);
      ++consumed_;
      return true;
    }
    if (!ended_) ended_ = !rest_(row);
    return !ended_;
  }

 private:
  NextRow rest_;
  std::vector<Row> sample_;
  size_t consumed_ = 0;
  bool ended_ = false;
};

}  // namespace sentio::tables
