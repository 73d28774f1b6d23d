#include <algorithm>
#include <tuple>

#include "data_util/table/column_choice.h"
#include "data_util/table/label_spelling.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

// What says that a column holds the labels, the weakest first.
enum class Evidence : uint8_t {
  kNone,
  kOnlyChoice,
  kClassName,
  kRatingValues,
  kRatingName,
  kLabelWords,  // in its cells, or at the end of its name
  kLabelName,
  kNamedLabel,
};

struct Candidate {
  size_t position;
  Evidence evidence;
  Meaning name;
  const ColumnProfile* cells;
};

bool holds_emotions(const ColumnProfile& cells) {
  return std::ranges::count_if(cells.keys, is_emotion_word) * 2 > std::ssize(cells.keys);
}

// Such as 0 and 1, or 1 to 5.
bool holds_class_numbers(const ColumnProfile& cells) {
  return cells.repeats_few_values() && cells.keys.size() > 1 && std::ranges::all_of(cells.keys, [](const auto& key) {
           const auto number = parse_number(key);
           return number && *number >= -2 && *number <= 10;
         });
}

Evidence evidence_of_name(std::string_view name, Meaning meaning, const ColumnProfile& cells) {
  if (meaning.role != Role::kLabel) return Evidence::kNone;
  const auto key = fold(name);
  if (cells.filled > 0 && (key == "label" || key == "labels")) return Evidence::kNamedLabel;
  if (cells.filled > 0 && !cells.has_few_values(100)) return Evidence::kNone;
  return meaning.certain && cells.filled > 0 ? Evidence::kLabelName : Evidence::kLabelWords;
}

// A column of shops or of annotators repeats a few values too, so that alone is no evidence.
Evidence evidence_of_values(Meaning meaning, const ColumnProfile& cells, bool has_name, bool is_only_choice) {
  if (!cells.has_few_values()) return Evidence::kNone;
  if (cells.has_label_words()) return Evidence::kLabelWords;
  if (meaning.role == Role::kRating) return Evidence::kRatingName;
  if (meaning.role == Role::kOther || meaning.role == Role::kReply) return Evidence::kNone;
  if (cells.spells_ratings() || holds_emotions(cells)) return Evidence::kRatingValues;
  if (meaning.role == Role::kClass && cells.keys.size() > 1) return Evidence::kClassName;
  if (meaning.role == Role::kCategory && meaning.certain && holds_class_numbers(cells)) return Evidence::kClassName;
  return is_only_choice || (!has_name && holds_class_numbers(cells)) ? Evidence::kOnlyChoice : Evidence::kNone;
}

// A sort key: the evidence first, and then what breaks ties.
auto rank(const Candidate& candidate) {
  const auto& cells = *candidate.cells;
  const bool is_plain_rating = candidate.name.role == Role::kRating && candidate.name.certain;
  return std::tuple(candidate.evidence, cells.filled > 0, cells.has_label_words(), cells.keys.size() > 1,
                    is_plain_rating);
}

std::vector<size_t> best_positions(std::vector<Candidate> candidates) {
  if (candidates.empty()) return {};
  const auto best = rank(std::ranges::max(candidates, {}, rank));
  std::erase_if(candidates, [&](const Candidate& candidate) { return rank(candidate) < best; });
  int64_t most_filled = 0;
  for (const auto& candidate : candidates) most_filled = std::max(most_filled, candidate.cells->filled);
  std::vector<size_t> positions;
  for (const auto& candidate : candidates) {
    if (candidate.cells->filled * 2 >= most_filled) positions.push_back(candidate.position);
  }
  return positions;
}

}  // namespace

std::vector<size_t> likely_label_columns(std::span<const std::string> names, const TableProfile& contents,
                                         const LabelSearch& search) {
  const auto meanings = meanings_of(names);
  const bool is_only_choice = names.size() == search.taken.size() + 1;
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < names.size(); ++i) {
    const Meaning meaning = meanings[i];
    const auto& cells = contents[i];
    if (meaning.role == Role::kPrediction || std::ranges::contains(search.taken, i)) continue;
    const bool has_name = names[i] != name_by_position(i) && names[i] != "y";
    auto evidence = std::max(evidence_of_name(names[i], meaning, cells),
                             evidence_of_values(meaning, cells, has_name, is_only_choice));
    const bool holds_fine_ratings = search.has_map && meaning.role == Role::kRating && cells.mostly(cells.short_cells);
    if (holds_fine_ratings) evidence = std::max(evidence, Evidence::kRatingName);
    if (evidence != Evidence::kNone) candidates.push_back({i, evidence, meaning, &cells});
  }
  return best_positions(std::move(candidates));
}

}  // namespace sentio::tables
