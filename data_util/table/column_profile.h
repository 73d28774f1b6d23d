#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/table.h"

namespace sentio::tables {

// What the cells of one column look like. Blank cells do not count.
struct ColumnProfile {
  void add(std::string_view cell);

  bool mostly(int64_t count) const { return filled > 0 && count * 10 >= filled * 9; }
  bool is_numeric() const { return mostly(numbers); }
  bool has_label_words() const { return label_words * 2 > filled; }
  bool has_few_values(size_t most = 20) const { return mostly(short_cells) && keys.size() <= most; }
  bool repeats_few_values() const { return has_few_values() && std::ssize(keys) * 2 <= filled; }

  // Whether most of its few values could be nothing but ratings, as "★★★☆☆" and "very satisfied".
  bool spells_ratings() const;

  int64_t filled = 0;
  int64_t numbers = 0;  // dates and times too
  int64_t label_words = 0;
  int64_t short_cells = 0;
  std::set<std::string> keys;  // label_key of the first hundred or so short values
};

// One profile for each of the first `width` columns.
class TableProfile : public std::vector<ColumnProfile> {
 public:
  explicit TableProfile(size_t width, std::span<const Row> rows = {});

  void add(const Row& row);
};

// Digits with the signs that numbers, dates and times have between them.
bool looks_numeric(std::string_view text);

}  // namespace sentio::tables
