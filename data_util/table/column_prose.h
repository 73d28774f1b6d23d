#pragma once

#include <cstdint>
#include <span>

#include "data_util/table/table.h"

namespace sentio::tables {

// How much the cells of one column read like what a customer writes.
struct ProseProfile {
  ProseProfile(std::span<const Row> sample, size_t column);

  bool is_mostly_blank() const { return (written + stock_lines) * 2 < rows; }
  bool is_constant() const { return distinct == 1 && written > 2; }
  bool has_words() const { return (written - codes) * 2 > written; }
  bool has_sentences() const { return written > 0 && sentences * 10 >= written * 3; }
  bool has_opinions() const { return written > 0 && opinions * 6 >= written; }
  bool has_replies() const { return replies * 3 > written * 2; }
  bool repeats() const { return distinct * 2 <= written; }

  // A few short values, as the answers to a closed question are.
  bool has_options() const { return repeats() && distinct <= 20 && distinct_bytes <= distinct * 20; }

  int64_t rows = 0;
  int64_t stock_lines = 0;
  int64_t written = 0;  // neither blank nor a stock line; the counts below are among these
  int64_t links = 0;    // and nested values
  int64_t codes = 0;    // links, numbers, dates and ids
  int64_t sentences = 0;
  int64_t opinions = 0;
  int64_t replies = 0;  // worded like a shop's reply
  int64_t distinct = 0;
  int64_t distinct_bytes = 0;  // counting only the start of a long cell
};

}  // namespace sentio::tables
