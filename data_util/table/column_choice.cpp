#include "data_util/table/column_choice.h"

#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/targets.h"

namespace sentio::tables {
namespace {

// The columns that score above 0, and more than `share` of the best score.
std::vector<size_t> leaders(const std::vector<double>& scores, double share) {
  const double best = scores.empty() ? 0 : std::ranges::max(scores);
  std::vector<size_t> columns;
  for (size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] > best * share) columns.push_back(i);
  }
  return columns;
}

// How much prose a column holds, weighed by its name.
double text_score(Meaning name, const ColumnProfile& cells) {
  const double prose = cells.prose_bytes * (cells.has_label_words() ? 0.01 : 1);
  if (name.role == Role::kText) return name.certain ? 16 * (prose + 1) : 4 * prose;
  if (name.role == Role::kPrediction) return 0;
  return name.role == Role::kUnknown && !cells.repeats_few_values() ? prose : prose / 4;
}

// A higher rank wins, and 0 is no label. A column with the name of a label may be blank.
int label_rank(Meaning name, const ColumnProfile& cells, bool is_only_choice) {
  if (name.role == Role::kPrediction) return 0;
  const bool blank = cells.filled == 0;
  if (name.role == Role::kLabel && (blank || cells.has_few_values(100))) return name.certain ? 5 : 4;
  if (!cells.has_few_values()) return 0;
  if (cells.has_label_words()) return 4;
  if (name.role == Role::kRating) return 3;
  if (name.role == Role::kOther || cells.keys.size() < (is_only_choice ? 1 : 2)) return 0;
  if (name.role == Role::kCategory) return 2;
  return is_only_choice || cells.repeats_few_values() ? 1 : 0;
}

}  // namespace

std::vector<size_t> likely_text_columns(std::span<const std::string> names, const TableProfile& contents) {
  if (names.size() == 1) return {0};
  std::vector<size_t> named;
  std::vector<double> scores;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto name = meaning_of(names[i]);
    const auto& cells = contents[i];
    // "评价" heads ratings and labels as often as texts.
    if (name.role == Role::kText && name.certain && !cells.is_numeric() && !cells.has_label_words()) named.push_back(i);
    scores.push_back(text_score(name, cells));
  }
  return named.size() == 1 ? named : leaders(scores, 0.5);
}

std::vector<size_t> likely_label_columns(std::span<const std::string> names, const TableProfile& contents,
                                         size_t text_column) {
  std::vector<double> scores;
  for (size_t i = 0; i < names.size(); ++i) {
    const auto& cells = contents[i];
    const int rank = i == text_column ? 0 : label_rank(meaning_of(names[i]), cells, names.size() == 2);
    // Within a rank, words such as "positive" beat other values, and those beat none.
    const double bonus = (cells.filled > 0 ? 0.25 : 0) + (cells.has_label_words() ? 0.25 : 0);
    scores.push_back(rank > 0 ? rank + bonus : 0);
  }
  return leaders(scores, 0.99);
}

std::optional<size_t> likely_target_column(std::span<const std::string> names, std::span<const Row> rows,
                                           size_t text_column) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == text_column || !may_name_targets(names[i])) continue;
    ColumnProfile cells;
    int64_t found = 0;
    for (const auto& row : rows) {
      cells.add(row.cells[i].text);
      found += find_target(row.cells[text_column].text, row.cells[i].text).empty() ? 0 : 1;
    }
    if (found * 2 > cells.filled && !cells.is_numeric() && !cells.has_label_words()) return i;
  }
  return std::nullopt;
}

}  // namespace sentio::tables
