#include "data_util/table/column_choice.h"

#include <algorithm>
#include <iterator>

#include <fmt/ranges.h>

#include "data_util/table/html_entities.h"
#include "data_util/table/stock_lines.h"
#include "data_util/table/values.h"
#include "data_util/text/targets.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

using Column = TextFinder::Column;
using Columns = std::vector<Column>;

// Fewer rows than this say little about a column.
constexpr int64_t kFewRows = 5;

template <typename Test>
Columns filter(const Columns& columns, const Test& test) {
  Columns passed;
  std::ranges::copy_if(columns, std::back_inserter(passed), test);
  return passed;
}

bool is_named_text(const Column& column) {
  return column.name.role == Role::kText && column.name.certain;
}

bool is_varied_prose(const Column& column) {
  const auto& prose = column.prose;
  if (column.holds_labels || column.holds_ratings) return false;
  if (prose.is_constant() || prose.has_options() || prose.has_replies()) return false;
  return prose.has_sentences() || (column.name.role == Role::kText && prose.has_words());
}

// A column named as a rating or a label holds neither if it is prose: "Explain your score".
bool is_free_text(const Column& column) {
  using enum Role;
  const Role role = column.name.role;
  if (role == kLabel || role == kRating) {
    return column.prose.written >= kFewRows && !column.prose.repeats() && is_varied_prose(column);
  }
  return (role == kText || role == kUnknown) && is_varied_prose(column);
}

// The first rows of a file may all lack a review.
bool is_blank_text(const Column& column) {
  return is_named_text(column) && column.prose.written == 0;
}

// A few short reviews, many times over.
bool is_repetitive_text(const Column& column) {
  if (!is_named_text(column) || column.holds_labels || column.holds_ratings) return false;
  return column.prose.has_sentences() && !column.prose.is_constant() && !column.prose.has_replies();
}

// A column named "Title" may hold the names of films or products, but those repeat and have no opinion words.
bool is_title(const Column& column) {
  const auto& prose = column.prose;
  if (column.name.role != Role::kTitle || !prose.has_words() || prose.is_constant()) return false;
  return prose.has_opinions() || (column.name.certain && !prose.repeats());
}

// Follow-ups are rare, so the first rows may have none.
bool is_follow_up(const Column& column) {
  const auto& prose = column.prose;
  if (column.name.role != Role::kFollowUp || prose.has_replies()) return false;
  const bool is_longer_than_yes_or_no = prose.distinct_bytes > 8 * prose.distinct;
  return prose.written == 0 || prose.has_sentences() || (prose.has_words() && is_longer_than_yes_or_no);
}

bool is_written_part(const Column& column) {
  return column.prose.written > 0 && (is_title(column) || is_follow_up(column));
}

// Its name and its contents disagree.
bool is_doubtful_text(const Column& column) {
  const auto& prose = column.prose;
  if (column.name.role == Role::kText) {
    const bool has_letters = column.name.certain ? prose.links * 2 < prose.written : prose.has_words();
    return has_letters && !column.holds_labels;
  }
  const bool may_mislead = column.name.role != Role::kReply && column.name.role != Role::kPrediction;
  return may_mislead && prose.written >= kFewRows && is_varied_prose(column) && prose.has_opinions() &&
         !prose.repeats();
}

// For a table with no telling names and little prose. In a forum's export, the replies are the texts.
bool is_fallback_text(const Column& column, size_t width) {
  const auto& prose = column.prose;
  if (is_named_text(column)) return prose.rows < kFewRows;
  if (column.name.role == Role::kReply) return is_varied_prose(column);
  if (column.name.role != Role::kUnknown || column.holds_labels || prose.has_replies()) return false;
  if (width == 2 || prose.rows < kFewRows) return prose.has_words();
  return prose.has_sentences() && !column.holds_ratings;
}

bool is_dominated(const Column& column, const Column& rival) {
  const auto& own = column.prose;
  const auto& other = rival.prose;
  if (other.is_mostly_blank()) return false;
  return own.is_mostly_blank() ? other.distinct >= own.distinct : other.distinct > 5 * own.distinct;
}

int64_t text_score(const Column& column) {
  return (column.prose.distinct_bytes + 1) * (column.name.role == Role::kText ? 4 : 1);
}

// The candidates that no other one clearly beats.
std::vector<size_t> best_positions(const Columns& candidates) {
  auto remaining = filter(candidates, [&](const Column& column) {
    return std::ranges::none_of(candidates, [&](const Column& rival) { return is_dominated(column, rival); });
  });
  if (std::ranges::any_of(remaining, is_named_text)) remaining = filter(remaining, is_named_text);
  int64_t best = 0;
  for (const auto& column : remaining) best = std::max(best, text_score(column));
  std::vector<size_t> positions;
  for (const auto& column : remaining) {
    if (text_score(column) * 3 > best) positions.push_back(column.position);
  }
  return positions;
}

std::string example_of(size_t column, std::span<const Row> sample) {
  for (const auto& row : sample) {
    const auto cell = trim_unicode(row.cells[column].text);
    if (!cell.empty() && !is_stock_line(cell)) return fmt::format(R"(such as "{:.40}")", printable(cell));
  }
  return "blank";
}

}  // namespace

TextFinder::TextFinder(std::span<const std::string> names, std::span<const Row> sample, const TableProfile& contents,
                       std::optional<size_t> taken)
    : width_(names.size()) {
  if (width_ == 1) return;
  const auto meanings = meanings_of(names);
  for (size_t i = 0; i < width_; ++i) {
    if (i == taken) continue;
    // A column named "评价" holds ratings or labels as often as texts.
    const bool holds_labels = contents[i].has_label_words() || contents[i].is_numeric();
    const bool holds_ratings = contents[i].filled >= kFewRows && contents[i].spells_ratings();
    columns_.push_back({i, meanings[i], ProseProfile(sample, i), holds_labels, holds_ratings});
  }
}

std::vector<size_t> TextFinder::likely_columns() const {
  if (width_ == 1) return {0};
  auto candidates = filter(columns_, is_free_text);
  if (candidates.empty()) candidates = filter(columns_, is_blank_text);
  if (candidates.empty()) candidates = filter(columns_, is_repetitive_text);
  if (candidates.empty()) {
    const auto parts = filter(columns_, is_written_part);
    if (!parts.empty()) return {parts[0].position};  // parts_around() adds the others
  }
  if (candidates.empty()) candidates = filter(columns_, is_doubtful_text);
  if (candidates.empty()) {
    candidates = filter(columns_, [&](const Column& column) { return is_fallback_text(column, width_); });
  }
  return best_positions(candidates);
}

std::vector<size_t> TextFinder::parts_around(size_t text) const {
  auto titles = filter(columns_, is_title);
  // Of two titles, one is the product's.
  if (titles.size() > 1) titles = filter(titles, [](const Column& column) { return column.prose.has_opinions(); });
  std::vector<size_t> parts;
  for (const auto& title : titles) {
    if (title.position != text) parts.push_back(title.position);
  }
  parts.push_back(text);
  for (const auto& column : columns_) {
    if (column.position != text && is_follow_up(column)) parts.push_back(column.position);
  }
  return parts;
}

std::vector<size_t> TextFinder::passed_over(size_t text) const {
  std::vector<size_t> positions;
  for (const auto& column : columns_) {
    const bool has_words = column.prose.has_words() && !column.holds_labels && !column.holds_ratings;
    if (column.position != text && is_named_text(column) && has_words) positions.push_back(column.position);
  }
  return positions;
}

std::optional<size_t> likely_target_column(std::span<const std::string> names, std::span<const Row> rows,
                                           size_t text_column) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == text_column || !may_name_targets(names[i])) continue;
    ColumnProfile cells;
    int64_t found = 0;
    for (const auto& row : rows) {
      cells.add(row.cells[i].text);
      const auto text = decode_entities(row.cells[text_column].text);
      if (!find_target(text, decode_entities(row.cells[i].text)).empty()) ++found;
    }
    if (found * 2 > cells.filled && !cells.is_numeric() && !cells.has_label_words()) return i;
  }
  return std::nullopt;
}

std::string with_examples(std::span<const size_t> columns, std::span<const std::string> names,
                          std::span<const Row> sample) {
  constexpr size_t kMostShown = 40;
  std::vector<std::string> entries;
  for (const size_t column : columns.first(std::min(columns.size(), kMostShown))) {
    entries.push_back(
        fmt::format(R"({} "{:.60}" ({}))", column + 1, printable(names[column]), example_of(column, sample)));
  }
  if (columns.size() > kMostShown) entries.push_back(fmt::format("and {} more", columns.size() - kMostShown));
  return fmt::to_string(fmt::join(entries, ", "));
}

}  // namespace sentio::tables
