#include "data_util/dataset/labels.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "data_util/table/label_spelling.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {

using tables::label_key;

int32_t LabelCollector::add(const LabelledRow& row) {
  const int32_t spelling = spellings_.add(row.label);
  if (spelling == std::ssize(spelling_counts_)) {
    spelling_counts_.push_back(0);
    const std::string key = label_key(row.label);
    const auto polarity = joins_polarities_ ? tables::polarity_of(key) : "";
    label_of_spelling_.push_back(keys_.add(polarity.empty() ? key : polarity));
    if (keys_.size() > kMostLabels) {
      throw InputError("{}, line {}: more than {} different labels; name the right column with {}", row.file, row.line,
                       kMostLabels, setting_name("label_column"));
    }
  }
  ++spelling_counts_[spelling];
  return label_of_spelling_[spelling];
}

std::vector<std::string> LabelCollector::names() const {
  std::vector<std::pair<int64_t, std::string>> best(keys_.size());
  for (int32_t spelling = 0; spelling < spellings_.size(); ++spelling) {
    auto& commonest = best[label_of_spelling_[spelling]];
    commonest = std::max(commonest, {spelling_counts_[spelling], spellings_.num2word(spelling)});
  }
  std::vector<std::string> names;
  names.reserve(best.size());
  for (const auto& [count, name] : best) names.push_back(name);
  return names;
}

void LabelCollector::log_joined_spellings() const {
  const auto labels = names();
  for (int32_t spelling = 0; spelling < spellings_.size(); ++spelling) {
    const std::string& word = spellings_.num2word(spelling);
    const std::string& label = labels[label_of_spelling_[spelling]];
    if (label_key(word) == label_key(label)) continue;
    spdlog::info(R"(The label "{}" of {} rows is read as "{}")", word, spelling_counts_[spelling], label);
  }
}

Labels::Labels(std::vector<std::string> names) : names_(std::move(names)) {
  for (const auto& name : names_) {
    if (keys_.word2num(label_key(name)) != Vocabulary::kAbsent) throw InputError("the label {} is listed twice", name);
    keys_.add(label_key(name));
  }
}

Labels Labels::sorted(std::vector<std::string> names) {
  std::ranges::sort(names, {}, [](const std::string& name) {
    const auto key = label_key(name);
    double value = HUGE_VAL;
    std::from_chars(key.data(), key.data() + key.size(), value);
    return std::tuple(key != "pos", std::isnan(value) ? HUGE_VAL : value, key);
  });
  return Labels(std::move(names));
}

int32_t Labels::find(std::string_view label) const {
  const std::string key = label_key(label);
  if (const int32_t exact = keys_.word2num(key); exact != Vocabulary::kAbsent) return exact;
  const auto polarity = tables::polarity_of(key);
  if (polarity.empty()) return Vocabulary::kAbsent;
  std::vector<int32_t> alike;
  for (int32_t number = 0; number < size(); ++number) {
    if (tables::polarity_of(keys_.num2word(number)) == polarity) alike.push_back(number);
  }
  return alike.size() == 1 ? alike.front() : Vocabulary::kAbsent;
}

nlohmann::json Labels::as_maps() const {
  nlohmann::json maps;
  for (int32_t number = 0; number < size(); ++number) {
    maps["id2label"][std::to_string(number)] = names_[number];
    maps["label2id"][names_[number]] = number;
  }
  return maps;
}

int32_t Labels::number_of(const LabelledRow& row) const {
  const int32_t number = find(row.label);
  if (number >= 0) return number;
  throw InputError(R"({}, line {}: the model never saw the label "{}"; its labels are {}. Correct the row, or rename )"
                   "the label with {}",
                   row.file, row.line, row.label, fmt::join(names_, ", "), setting_name("label_map"));
}

}  // namespace sentio
