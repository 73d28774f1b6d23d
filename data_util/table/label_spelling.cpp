#include "data_util/table/label_spelling.h"

#include <algorithm>
#include <array>

#include "data_util/table/values.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

// The number in "4", "4 stars", "4.0 out of 5 stars" or "4星".
std::optional<double> rating_in(std::string_view key) {
  const bool has_unit = key.ends_with("star") || key.ends_with("stars") || key.ends_with("星") || key.ends_with("分");
  return parse_number(has_unit ? key.substr(0, key.find_first_not_of("0123456789.")) : key);
}

}  // namespace

std::string label_key(std::string_view label) {
  constexpr std::string_view kMinusSign = "−";
  std::string key = fold(label);
  if (key.starts_with(kMinusSign)) key.replace(0, kMinusSign.size(), "-");
  for (const std::string_view stop : {".", "。"}) {
    if (key.ends_with(stop) && key != stop) key.resize(key.size() - stop.size());
  }
  const auto number = parse_number(key);
  return number && fits_double(key) ? fmt::format("{}", *number + 0.0) : key;  // -0 + 0 is 0
}

bool means_missing(std::string_view key) {
  constexpr auto kWords = std::to_array<std::string_view>({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"});
  return std::ranges::find(kWords, key) != kWords.end();
}

std::string_view polarity_of(std::string_view key) {
  static const auto polarities = [] {
    std::map<std::string_view, std::string_view> by_spelling;
    for (const auto* spellings : {"positive pos 正面 正向 积极 積極 好评 好評", "neutral neu 中性 中立 中评 中評",
                                  "negative neg 负面 負面 负向 負向 消极 消極 差评 差評 负评 負評"}) {
      const auto words = split(spellings, ' ');
      for (const auto word : words) by_spelling[word] = words.front();
    }
    return by_spelling;
  }();
  const auto found = polarities.find(key);
  return found == polarities.end() ? "" : found->second;
}

bool is_label_word(std::string_view key) {
  return key == "mixed" || !polarity_of(key).empty();
}

LabelMap::LabelMap(std::string_view rules) {
  if (fold(rules) == "stars") rules = "1-2=negative, 3=neutral, 4-5=positive";
  for (const auto rule : split(rules, ',')) {
    if (rule.empty()) continue;
    const auto sides = split(rule, '=');
    if (sides.size() != 2 || sides[0].empty()) {
      throw InputError(
          R"(label_map: "{}" is not OLD=NEW; write `stars`, or rules as in `1-2=negative, 3=, 4-5=positive`)", rule);
    }
    const auto old = sides[0];
    const size_t dash = std::min(old.find('-', 1), old.size());  // a first dash is a minus sign
    const auto first = parse_number(trim(old.substr(0, dash)));
    const auto last = dash == old.size() ? first : parse_number(trim(old.substr(dash + 1)));
    if (first && last) {
      ranges_.push_back({std::min(*first, *last), std::max(*first, *last), std::string(sides[1])});
    } else {
      by_key_.emplace(label_key(old), sides[1]);
    }
  }
}

std::string LabelMap::operator()(std::string_view cell) const {
  const auto key = label_key(cell);
  if (const auto found = by_key_.find(key); found != by_key_.end()) return found->second;
  if (const auto rating = ranges_.empty() ? std::nullopt : rating_in(key)) {
    for (const auto& range : ranges_) {
      if (*rating >= range.least && *rating <= range.most) return range.label;
    }
  }
  return std::string(means_missing(key) ? "" : trim_unicode(cell));
}

}  // namespace sentio::tables
