#include "data_util/table/column_profile.h"

#include <algorithm>

#include "data_util/table/label_spelling.h"
#include "data_util/table/ratings.h"
#include "data_util/table/values.h"
#include "getConfig/strings.h"

namespace sentio::tables {

void ColumnProfile::add(std::string_view cell) {
  constexpr size_t kLongestLabel = 40;
  constexpr size_t kMostKeys = 128;
  cell = trim(cell);
  if (cell.size() <= kLongestLabel) {
    auto key = label_key(cell);
    if (means_missing(key)) return;
    ++short_cells;
    if (is_label_word(key)) ++label_words;
    if (keys.size() < kMostKeys) keys.insert(std::move(key));
  }
  ++filled;
  if (looks_numeric(cell)) ++numbers;
}

bool ColumnProfile::spells_ratings() const {
  return has_few_values() && std::ranges::count_if(keys, spells_rating) * 3 >= std::ssize(keys) * 2;
}

TableProfile::TableProfile(size_t width, std::span<const Row> rows) : vector(width) {
  for (const auto& row : rows) add(row);
}

void TableProfile::add(const Row& row) {
  for (size_t i = 0; i < std::min(size(), row.cells.size()); ++i) (*this)[i].add(row.cells[i].text);
}

bool looks_numeric(std::string_view text) {
  return parse_number(text) || (text.find_first_not_of("0123456789+-.,:/% TZ") == std::string_view::npos &&
                                text.find_first_of("0123456789") != std::string_view::npos);
}

}  // namespace sentio::tables
