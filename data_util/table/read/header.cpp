#include "data_util/table/read/header.h"

#include <algorithm>
#include <map>
#include <set>

#include "data_util/table/column_names.h"
#include "data_util/table/column_profile.h"
#include "data_util/table/label_spelling.h"
#include "data_util/table/ratings.h"
#include "data_util/table/values.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

size_t count_filled(const Row& row) {
  return std::ranges::count_if(row.cells, [](const Cell& cell) { return !is_blank(cell); });
}

// A survey's question may be a long name, but a name does not end like a sentence.
bool looks_like_sentence(std::string_view key, std::string_view text) {
  if (key.ends_with('?') || key.ends_with(':') || key.ends_with(')')) return false;
  return text.size() > 40 || (text.size() > 4 && (text.ends_with('.') || text.ends_with("。") || key.ends_with('!')));
}

// Above 0 if the first of `rows` names the columns of the rest.
int header_score(std::span<const Row> rows, const InputConfig& config) {
  const auto& cells = rows[0].cells;
  TableProfile below(cells.size());
  for (const auto& row : rows.subspan(1 + count_subheaders(rows.subspan(1)))) {
    if (!std::ranges::equal(row.cells, cells, {}, &Cell::text, &Cell::text)) below.add(row);
  }
  int names = 0;
  int unlike_below = 0;
  bool has_value = false;
  bool has_sentence = false;
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto text = trim_unicode(cells[i].text);
    const auto key = label_key(text);
    const auto& column = below[i];
    if (means_missing(key)) continue;
    const int evidence = name_evidence(cells[i], config);
    const bool recurs = column.keys.contains(key) && (evidence < 2 || column.repeats_few_values());
    if (looks_numeric(text) || recurs || (is_label_word(key) && !column.is_numeric())) {
      has_value = true;
    } else if (evidence == 2) {
      ++names;
    } else if (evidence == 1 || column.is_numeric() || column.has_label_words() ||
               (column.filled >= 20 && column.repeats_few_values())) {
      ++unlike_below;
    }
    has_sentence = has_sentence || looks_like_sentence(key, text);
  }
  const auto is_text_name = [&](const Cell& cell) { return names_texts(cell, config); };
  if (count_filled(rows[0]) < 2 && std::ranges::none_of(cells, is_text_name)) return 0;
  if (names == 0 && (has_sentence || has_value)) return 0;
  return 2 * names + unlike_below - (has_value ? 2 : 0);
}

bool is_named_by_user(std::string_view name, const InputConfig& config) {
  if (name == fold(config.text_column) || name == fold(config.label_column)) return true;
  if (name == fold(config.target_column) && name != kNoColumn) return true;
  return std::ranges::any_of(split(config.text_column, ','), [&](auto part) { return name == fold(part); });
}

// Whether the row just above a header is the first row of that header, and no title.
bool is_upper_header(const Row& upper, const Row& header, const InputConfig& config) {
  const auto is_asked_for = [&](const Cell& cell) {
    return !is_blank(cell) && is_named_by_user(fold(cell.text), config);
  };
  const auto is_strong_name = [&](const Cell& cell) { return name_evidence(cell, config) == 2; };
  const bool is_lower_clearer =
      std::ranges::count_if(header.cells, is_strong_name) > 1 && std::ranges::count_if(upper.cells, is_strong_name) < 2;
  const bool prefers_lower = is_lower_clearer || std::ranges::any_of(header.cells, is_asked_for);
  if (prefers_lower && std::ranges::none_of(upper.cells, is_asked_for)) return false;
  std::set<std::string_view> names;
  int evidence = 0;
  for (const auto& cell : upper.cells) {
    if (is_blank(cell)) continue;
    if (looks_numeric(cell.text)) return false;
    names.insert(cell.text);
    evidence += name_evidence(cell, config);
  }
  return names.size() > 1 && names.size() >= count_filled(header) && evidence >= (names.size() > 2 ? 1 : 2);
}

// What the cells of a row say about its being part of the header.
struct HeaderSigns {
  int filled = 0;
  int names = 0;    // usual ones, and any words above numbers or labels
  int records = 0;  // such as {"ImportId": "QID1"}
  bool has_prompt = false;
  bool has_value = false;
};

void add_signs(const Cell& cell, const ColumnProfile& below, HeaderSigns& signs) {
  const auto text = trim_unicode(cell.text);
  const auto key = label_key(text);
  if (means_missing(key) || means_unrated(key)) return;
  ++signs.filled;
  const bool has_labels = below.has_label_words() || (below.keys.size() > 2 && below.spells_ratings());
  const bool is_typed = below.filled > 1 && (has_labels || below.numbers * 2 > below.filled);
  const bool recurs = below.keys.contains(key);
  if (looks_numeric(text) || is_label_word(key) || spells_rating(key) || (recurs && has_labels)) signs.has_value = true;
  if (recurs) return;
  if (is_typed || name_evidence(cell, {}) > 0) ++signs.names;
  if (text.starts_with(R"({")")) ++signs.records;
  if ((is_typed && key.ends_with('?')) || key == "open-ended response") signs.has_prompt = true;
}

// Nothing but units above numbers, such as "(1-5)", "%" or "-".
bool holds_only_units(const Row& row, const TableProfile& below) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const auto text = trim_unicode(row.cells[i].text);
    const bool is_unit = text == "-" || text == "%" || text.starts_with('(') || text.starts_with("（");
    if (text.empty()) continue;
    if (!is_unit || !below[i].is_numeric()) return false;
  }
  return true;
}

bool is_subheader(const Row& row, std::span<const Row> rows_below) {
  const TableProfile below(row.cells.size(), rows_below);
  if (holds_only_units(row, below)) return true;
  HeaderSigns signs;
  for (size_t i = 0; i < row.cells.size(); ++i) add_signs(row.cells[i], below[i], signs);
  if (signs.has_value) return false;
  if (signs.records > 1 && signs.records == signs.filled) return true;
  return signs.has_prompt || signs.names > 1;
}

}  // namespace

TableStart find_table_start(std::span<const Row> rows, const InputConfig& config) {
  const auto top = rows.first(std::min(rows.size(), kMostTitleRows));
  size_t most_filled = 0;
  for (const auto& row : top) most_filled = std::max(most_filled, count_filled(row));
  const auto is_full = [&](const Row& row) { return count_filled(row) * 2 > most_filled; };
  const size_t first_full = std::ranges::find_if(top, is_full) - top.begin();

  TableStart start;
  int best = 0;
  for (size_t i = 0; i < top.size(); ++i) {
    const bool has_name =
        std::ranges::any_of(top[i].cells, [&](auto& cell) { return name_evidence(cell, config) == 2; });
    const bool stands_out = count_filled(top[i]) > 1 || (i > 0 && is_blank(top[i - 1]) && is_full(top[i]));
    const bool may_be_header = i == first_full || (has_name && (stands_out || i == 0));
    const int score = may_be_header ? header_score(rows.subspan(i), config) : 0;
    // On a tie, the first full row beats a title such as "Reviews" above it.
    if (score > best || (score > 0 && score == best && i == first_full)) start = {i, true};
    best = std::max(best, score);
  }
  while (start.has_header && start.title_rows > 0 &&
         is_upper_header(top[start.title_rows - 1], top[start.title_rows], config)) {
    --start.title_rows;
  }
  // With no header, only a blank row tells a title from reviews that have no label.
  if (best == 0 && most_filled > 1 && first_full > 0 && is_blank(top[first_full - 1])) start.title_rows = first_full;
  return start;
}

size_t count_subheaders(std::span<const Row> rows) {
  constexpr size_t kMostSubheaders = 3;
  constexpr size_t kRowsCompared = 100;
  rows = rows.first(std::min(rows.size(), kRowsCompared));
  size_t count = 0;
  size_t found = 0;
  for (size_t i = 0; i < rows.size() && found < kMostSubheaders; ++i) {
    if (is_blank(rows[i])) continue;
    if (!is_subheader(rows[i], rows.subspan(i + 1))) break;
    ++found;
    count = i + 1;
  }
  return count;
}

int name_evidence(const Cell& cell, const InputConfig& config) {
  constexpr size_t kLongestName = 500;
  if (cell.text.size() > kLongestName || is_blank(cell) || looks_numeric(cell.text)) return 0;
  const auto name = fold(cell.text);
  if (is_named_by_user(name, config)) return 2;
  const auto [role, certain] = meaning_of(name);
  if (!certain) return 0;
  return role == Role::kText || role == Role::kLabel || role == Role::kRating || role == Role::kPrediction ? 2 : 1;
}

bool names_texts(const Cell& cell, const InputConfig& config) {
  return name_evidence(cell, config) == 2 &&
         (meaning_of(cell.text).role == Role::kText || fold(cell.text) == fold(config.text_column));
}

size_t usual_width(std::span<const Row> rows) {
  std::map<size_t, int> counts{{1, 0}};
  for (const auto& row : rows) {
    if (row.cells.size() > 1 && !is_blank(row)) ++counts[row.cells.size()];
  }
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace sentio::tables
