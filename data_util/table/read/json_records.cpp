#include "data_util/table/read/json_records.h"

#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/limits.h"
#include "getConfig/setting_name.h"

namespace sentio::tables {
namespace {

constexpr std::string_view kRootName = ".";
constexpr std::string_view kAdvice = R"(save an array with an object for each row (orient="records"))";

// The root or an array, with what its values hold outside any deeper array.
struct Candidate {
  size_t field = kRootField;
  size_t outer = 0;  // the candidate that it lies in
  int64_t prose_bytes = 0;
  bool has_text_name = false;
};

using Candidates = std::vector<Candidate>;
using Choice = std::vector<size_t>;  // positions in Candidates, of which the root is the first

bool is_text_name(std::string_view key) {
  return meaning_of(key).role == Role::kText;
}

// An array that seldom holds more than one string is a wrapped value, not a list of rows.
bool is_array_of_rows(const JsonField& field) {
  return field.arrays > 0 && (field.objects > 0 || field.strings >= 2 * field.arrays);
}

void add_strings(const JsonSchema& schema, size_t index, Candidate& owner) {
  const JsonField& field = schema[index];
  // A page's heading is the same each time, and an API's status is often called "message".
  const bool is_constant = !field.strings_differ && (field.strings > 1 || field.key == "message");
  if (field.strings == 0 || (is_constant && owner.field == kRootField)) return;
  owner.prose_bytes += field.prose_bytes;
  // A text may be wrapped, as in {"content": {"label": "..."}}.
  const bool is_wrapped = index != owner.field && field.parent != owner.field && field.prose_bytes > 0 &&
                          meaning_of(field.key).role != Role::kOther && is_text_name(schema[field.parent].key);
  if (is_text_name(field.key) || is_wrapped) owner.has_text_name = true;
}

Candidates find_candidates(const JsonSchema& schema) {
  Candidates candidates(1);
  std::vector<size_t> owners(schema.size(), kUnknownField);  // the nearest candidate at or above each field
  owners[kRootField] = 0;
  add_strings(schema, kRootField, candidates[0]);
  for (size_t i = 1; i < schema.size(); ++i) {
    const JsonField& field = schema[i];
    const size_t outer = owners[field.parent];
    if (outer == kUnknownField || (field.stays_json() && !field.has_tuples)) continue;
    owners[i] = outer;
    if (is_array_of_rows(field)) {
      owners[i] = candidates.size();
      candidates.push_back({i, outer});
    }
    add_strings(schema, i, candidates[owners[i]]);
  }
  return candidates;
}

// Those with the best evidence of reviews: prose under a text's name, or else prose, or else such a name.
Choice with_best_evidence(const JsonSchema& schema, const Candidates& candidates) {
  const bool is_one_object = schema[kRootField].values() == 1;
  std::vector<int> evidence;
  for (const Candidate& candidate : candidates) {
    const bool is_wrapper = candidate.field == kRootField && is_one_object && !candidate.has_text_name &&
                            std::ranges::max(candidates, {}, &Candidate::prose_bytes).field != kRootField;
    const bool has_prose = candidate.prose_bytes > 0 && !is_wrapper;
    evidence.push_back((has_prose ? 2 : 0) + (candidate.has_text_name ? 1 : 0));
  }
  const int best = std::ranges::max(evidence);
  // With no evidence at all, one object is taken to wrap its rows, and several to be the rows.
  if (best == 0 && (!is_one_object || candidates.size() == 1)) return {0};
  Choice choice;
  for (size_t i = best == 0 ? 1 : 0; i < candidates.size(); ++i) {
    if (evidence[i] == best) choice.push_back(i);
  }
  return choice;
}

// An array inside a review holds its replies or its marked spans, unless it has far more prose than the review.
bool is_detail(const Candidates& candidates, const Choice& choice, size_t inner) {
  for (size_t outer = inner; outer != 0;) {
    outer = candidates[outer].outer;
    const bool outweighs = candidates[inner].prose_bytes > 2 * candidates[outer].prose_bytes;
    if (!outweighs && std::ranges::binary_search(choice, outer)) return true;
  }
  return false;
}

Choice likely_records(const JsonSchema& schema, const Candidates& candidates) {
  const Choice best = with_best_evidence(schema, candidates);
  Choice choice;
  for (const size_t i : best) {
    if (!is_detail(candidates, best, i)) choice.push_back(i);
  }
  if (choice.size() > 1) return choice;

  // The rows around the array may be the reviews, under a key of no known name.
  const Candidate& chosen = candidates[choice[0]];
  const JsonField& array = schema[chosen.field];
  const bool may_be_paragraphs = array.objects == 0 && !array.key.ends_with('s');
  for (size_t outer = choice[0]; outer != 0;) {
    outer = candidates[outer].outer;
    const int64_t rows = schema[candidates[outer].field].values();
    const bool lists_reviews = is_text_name(array.key) && array.values() >= rows;  // as a product does
    const bool has_more_prose = candidates[outer].prose_bytes > chosen.prose_bytes;
    if (rows > 1 && (may_be_paragraphs || (has_more_prose && !lists_reviews))) choice.insert(choice.begin(), outer);
  }
  return choice;
}

// As in {"a1": {"text": ...}, "a2": {"text": ...}}.
bool has_keyed_rows(const JsonSchema& schema, const JsonField& object) {
  std::map<std::string_view, int> counts;
  for (const size_t member : object.members) {
    for (const size_t inner : schema[member].members) {
      if (schema[inner].strings > 0 && is_text_name(schema[inner].key)) ++counts[schema[inner].key];
    }
  }
  return object.is_map || std::ranges::any_of(counts, [](const auto& count) { return count.second > 1; });
}

// Refuses a table that is laid out by column or by id, which would otherwise pass for one wide row.
void check_lone_object(const JsonSchema& schema, const Source& source) {
  const JsonField& root = schema[kRootField];
  const auto is_nested = [&](size_t i) { return schema[i].objects + schema[i].arrays > 0; };
  const auto is_text = [&](size_t i) { return schema[i].strings == 1 && is_text_name(schema[i].key); };
  const auto is_keyed = [&](const JsonField& field) { return has_keyed_rows(schema, field); };
  if (root.members.empty() || std::ranges::any_of(root.members, is_text)) return;
  if (std::ranges::all_of(root.members, is_nested) || std::ranges::any_of(schema, is_keyed)) {
    source.fail("it is one object of nested values, not rows; {}", kAdvice);
  }
}

// Refuses {"text": [...], "label": [...]}, whose texts would lose their labels.
void check_array_of_texts(const JsonSchema& schema, const JsonField& texts, const Source& source) {
  for (const size_t member : schema[texts.parent].members) {
    const JsonField& other = schema[member];
    if (&other == &texts || other.arrays == 0 || other.scalars != texts.scalars) continue;
    source.fail(R"(the arrays "{:.60}" and "{:.60}" are columns, not rows; {})", texts.path, other.path, kAdvice);
  }
}

// Refuses [[{...}, {...}], [{...}]], whose inner arrays would each pass for one row.
void check_tuples(const JsonSchema& schema, const JsonField& tuples, const Source& source) {
  const auto holds_objects = [&](size_t member) { return schema[member].objects > 0; };
  if (tuples.members.size() > 1 && std::ranges::all_of(tuples.members, holds_objects)) {
    source.fail("its objects are in an array of arrays; {}", kAdvice);
  }
}

std::vector<std::string> names_of(const JsonSchema& schema, const Candidates& candidates, const Choice& choice) {
  std::vector<std::string> names;
  for (const size_t i : choice) names.emplace_back(i == 0 ? kRootName : schema[candidates[i].field].path);
  return names;
}

// The likely ones come first, so that they keep the numbers that only_choice()'s error shows.
size_t find_wanted(const JsonSchema& schema, const Candidates& candidates, Choice choice, const std::string& wanted,
                   const Source& source) {
  const Choice likely = choice;
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (!std::ranges::binary_search(likely, i)) choice.push_back(i);
  }
  const auto names = names_of(schema, candidates, choice);
  const auto found = find_by_name_or_position(names, wanted);
  if (!found)
    source.fail(R"(it has no array "{}"; set {} to one of {})", wanted, setting_name("sheet"), numbered(names));
  return candidates[choice[*found]].field;
}

size_t only_choice(const JsonSchema& schema, const Candidates& candidates, const Choice& choice, const Source& source) {
  if (choice.size() > 1) {
    source.fail("several arrays could hold the rows; set {} to one of {}{}", setting_name("sheet"),
                numbered(names_of(schema, candidates, choice)),
                choice[0] == 0 ? R"(, where "." is the outermost level)" : "");
  }
  const size_t index = candidates[choice[0]].field;
  const JsonField& records = schema[index];
  if (index == kRootField && records.objects == 1 && records.arrays == 0) check_lone_object(schema, source);
  if (index != kRootField && records.objects == 0) check_array_of_texts(schema, records, source);
  if (records.has_tuples) check_tuples(schema, records, source);
  return index;
}

}  // namespace

size_t choose_records(const JsonSchema& schema, const std::string& wanted, const Source& source) {
  const Candidates candidates = find_candidates(schema);
  const Choice likely = likely_records(schema, candidates);
  // In a file with no inner array, the setting is meant for another file.
  const bool is_named = !wanted.empty() && candidates.size() > 1;
  const size_t index = is_named ? find_wanted(schema, candidates, likely, wanted, source)
                                : only_choice(schema, candidates, likely, source);
  if (schema[index].is_map) source.fail("it is over the limit of {} columns; export fewer", kMaxColumns);
  return index;
}

}  // namespace sentio::tables
