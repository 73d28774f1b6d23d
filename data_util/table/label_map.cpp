#include "data_util/table/label_map.h"

#include <algorithm>

#include "data_util/table/label_spelling.h"
#include "data_util/table/values.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

[[noreturn]] void refuse_rule(std::string_view rule) {
  throw InputError(R"(label_map: "{}" is not OLD=NEW; write `stars`, or rules as in `1-2=negative, 3=, 4-5=positive`, )"
                   "with double quotes around a label that holds a comma",
                   rule);
}

// The first comma that no brackets or quotes enclose.
size_t find_top_level_comma(std::string_view text) {
  size_t enclosed_until = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (at < enclosed_until) continue;
    if (text[at] == ',') return at;
    const size_t kind = std::string_view("([\"").find(text[at]);
    if (kind == kNotFound) continue;
    const size_t close = text.find(")]\""[kind], at + 1);
    if (close != kNotFound) enclosed_until = close + 1;
  }
  return kNotFound;
}

std::string_view without_outer_commas(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(", "), text.size()));
  return text.substr(0, text.find_last_not_of(", ") + 1);
}

std::string_view unquoted(std::string_view text) {
  const bool is_quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

// A fast path that avoids label_key(): words for a missing value, such as "#n/a", are short and start with no digit.
bool is_clearly_not_missing(std::string_view cell) {
  constexpr size_t kLongestMissingWord = 5;
  if (cell.empty()) return false;
  const bool is_digit = cell[0] >= '0' && cell[0] <= '9';
  return is_digit || (cell.size() > kLongestMissingWord && cell[0] > ' ' && cell[0] <= '~');
}

}  // namespace

// Splits at "=" first, so that a label may hold commas. Each inner part is one rule's NEW and the next rule's OLD.
LabelMap::LabelMap(std::string_view rules) {
  rules = without_outer_commas(take_stars(trim(rules)));
  if (rules.empty()) return;
  const auto parts = split(rules, '=');
  if (parts.size() == 1) refuse_rule(rules);
  auto old_name = parts[0];
  for (size_t i = 1; i < parts.size(); ++i) {
    const auto part = parts[i];
    const size_t comma = find_top_level_comma(part);
    const bool is_last = i + 1 == parts.size();
    if (!is_last && comma == kNotFound) refuse_rule(rules);
    add_rule(old_name, trim(part.substr(0, comma)));
    old_name = comma == kNotFound ? "" : without_outer_commas(part.substr(comma));
  }
  if (!old_name.empty()) refuse_rule(old_name);
}

// Returns the rules that follow a first `stars` or `stars/10`.
std::string_view LabelMap::take_stars(std::string_view rules) {
  constexpr std::string_view kWithScale = "stars/";
  const auto first = rules.substr(0, rules.find(','));
  const auto word = fold(first);
  if (word.starts_with(kWithScale)) {
    const auto scale = parse_number(std::string_view(word).substr(kWithScale.size()));
    if (scale != 5 && scale != 10 && scale != 100) {
      throw InputError(
          "label_map: {} is not stars/5, stars/10 or stars/100; for another scale, write rules as in "
          "`1-3=negative, 4=neutral, 5-7=positive`",
          word);
    }
    scale_ = scale.value_or(5);
  } else if (word == "stars") {
    finds_scale_ = true;
  } else {
    return rules;
  }
  has_stars_ = true;
  return rules.substr(first.size());
}

void LabelMap::add_rule(std::string_view old_name, std::string_view new_name) {
  // "1,2=negative" is a range that was mistyped.
  const bool lists_numbers = find_top_level_comma(old_name) != kNotFound && parse_number(split(old_name, ',')[0]);
  if (old_name.empty() || lists_numbers) refuse_rule(fmt::format("{}={}", old_name, new_name));
  const size_t dash = std::min(old_name.find('-', 1), old_name.size());  // a first dash is a minus sign
  const auto first = parse_number(trim(old_name.substr(0, dash)));
  const auto last = dash == old_name.size() ? first : parse_number(trim(old_name.substr(dash + 1)));
  const std::string label(unquoted(new_name));
  if (first && last) {
    ranges_.push_back({std::min(*first, *last), std::max(*first, *last), label});
  } else {
    by_key_.emplace(label_key(unquoted(old_name)), label);
  }
}

const std::string* LabelMap::find_rule(const std::string& key) const {
  const auto found = by_key_.find(key);
  if (found != by_key_.end()) return &found->second;
  if (ranges_.empty()) return nullptr;
  const auto rating = parse_rating(key);
  if (!rating || rating->form == Rating::Form::kWords) return nullptr;
  for (const auto& range : ranges_) {
    if (rating->value >= range.least && rating->value <= range.most) return &range.label;
  }
  return nullptr;
}

void LabelMap::observe(std::string_view cell, Survey& survey) const {
  const auto key = label_key(cell);
  if (means_missing(key)) return;
  if (survey.example.empty()) survey.example = trim_unicode(cell);
  if (find_rule(key)) {
    survey.has_match = true;
    return;
  }
  if (!survey.has_new_name) {
    survey.has_new_name = std::ranges::any_of(by_key_, [&](const auto& rule) { return label_key(rule.second) == key; });
  }
  // A file of "negative", "neutral" and "positive" has no ratings.
  if (!has_stars_ || key == "neutral") return;
  if (const auto rating = parse_rating(key)) {
    survey.has_match = true;
    survey.ratings.add(*rating);
  }
}

bool LabelMap::has_seen_enough(const Survey& survey) const {
  if (!survey.has_match) return may_match_nothing(survey);
  return !finds_scale_ || survey.ratings.count() == 0 || survey.ratings.has_seen_enough();
}

// One map serves all the files of a job. Some may have the new names already, or lack a label that is left out.
bool LabelMap::may_match_nothing(const Survey& survey) const {
  if (has_stars_ || !ranges_.empty()) return false;
  return survey.has_new_name || std::ranges::all_of(by_key_, [](const auto& rule) { return rule.second.empty(); });
}

std::string LabelMap::fit(const Survey& survey, std::string_view column_name) {
  if (survey.example.empty()) return "";
  if (!survey.has_match && !may_match_nothing(survey)) {
    return fmt::format(R"(the label map matched nothing in column "{0:.60}", which holds labels such as "{1:.40}"; )"
                       "set {2} to rules for those, as in `{1:.40}=NEW`, or name another {3}",
                       printable(column_name), printable(survey.example), setting_name("label_map"),
                       setting_name("label_column"));
  }
  if (!finds_scale_) return "";
  const auto scale = survey.ratings.scale(column_name);
  if (!scale) {
    return fmt::format(R"(the ratings in column "{:.60}" run from {} to {}, so their scale is in doubt; )"
                       "set {} to stars/5, stars/10 or stars/100, or to rules as in "
                       "`1-3=negative, 4=neutral, 5-7=positive`",
                       printable(column_name), survey.ratings.least(), survey.ratings.most(),
                       setting_name("label_map"));
  }
  scale_ = *scale;
  return "";
}

std::optional<std::string> LabelMap::operator()(std::string_view cell) const {
  cell = trim_unicode(cell);
  if (empty() && is_clearly_not_missing(cell)) return std::string(cell);
  const auto key = label_key(cell);
  if (const auto* label = find_rule(key)) return *label;
  if (means_missing(key)) return "";
  if (!has_stars_) return std::string(cell);
  if (const auto rating = parse_rating(key)) {
    const double scale = rating->scale > 0 ? rating->scale : scale_;
    if (rating->value < 0 || rating->value > scale) return std::nullopt;
    return std::string(polarity_of_rating(rating->value, scale));
  }
  if (!polarity_of(key).empty()) return std::string(polarity_of(key));
  if (means_unrated(key)) return "";
  return std::nullopt;
}

}  // namespace sentio::tables
