#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "data_util/text/words.h"

namespace sentio {

// A review and its true label.
struct LabelledRow {
  std::string_view text;
  std::string_view label;
  std::optional<Span> target = {};  // in bytes, if its source has targets
  std::string_view file = {};
  int64_t line = 0;

  // An extractor also learns from a text that names no target, and so has no label.
  bool names_no_target() const { return target && target->empty(); }
};

// Labelled rows that own their text.
class OwnedRows {
 public:
  OwnedRows() = default;
  // A copy would point into the original.
  OwnedRows(OwnedRows&&) noexcept = default;
  OwnedRows& operator=(OwnedRows&&) noexcept = default;

  void add(LabelledRow row);

  const std::vector<LabelledRow>& rows() const { return rows_; }
  size_t text_bytes() const { return text_bytes_; }

 private:
  std::deque<std::string> strings_;
  std::vector<LabelledRow> rows_;
  size_t text_bytes_ = 0;
};

// What a report needs to show a review.
struct Quote {
  std::string file;
  int64_t line = 0;
  std::string text;
  std::string target = {};
};

Quote quote(const LabelledRow& row);

// What a reader of reviews does about targets.
struct TargetNeeds {
  enum class Column : uint8_t { kIgnored, kOptional, kRequired };

  Column column = Column::kOptional;
  bool are_found_by_model = false;  // a blank target then means a text with none, and no text columns are joined
};

// Where a file had each part of its rows. What it lacked is empty.
struct SourceColumns {
  std::vector<std::string> texts = {};
  std::string label = {};
  std::string target = {};
  std::string offset = {};
  std::string label_map = {};
};

}  // namespace sentio
