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

// Shows the first rows of a stream, and then still gives them all.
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

  // Those of the first rows that have been neither given nor skipped.
  std::span<const Row> sample() const { return std::span(sample_).subspan(given_); }
  bool sample_is_all() const { return ended_; }
  void skip(size_t count) { given_ += count; }

  bool next(Row& row) {
    if (given_ < sample_.size()) {
      row = std::move(sample_[given_]);
      ++given_;
      return true;
    }
    if (!ended_) ended_ = !rest_(row);
    return !ended_;
  }

 private:
  NextRow rest_;
  std::vector<Row> sample_;
  size_t given_ = 0;
  bool ended_ = false;
};

}  // namespace sentio::tables
