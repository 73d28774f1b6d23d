#include "execute/reports/target_tally.h"

#include <algorithm>

#include "data_util/words.h"

namespace sentio {
namespace {

// Singular and plural both lose their ending, so that no list of words is needed to tell "dishes" from "prices".
std::string without_number(std::string_view word) {
  const bool is_plural = word.size() > 3 && word.ends_with('s') && !word.ends_with("ss");
  if (is_plural) word.remove_suffix(1);
  if (word.size() > 3 && word.ends_with("ie")) return std::string(word.substr(0, word.size() - 2)) + 'y';
  const auto stem = word.substr(0, word.size() - 1);
  const auto ends = {"s", "x", "z", "ch", "sh", "o"};
  const bool takes_es = std::ranges::any_of(ends, [&](std::string_view end) { return stem.ends_with(end); });
  return std::string(word.size() > 3 && word.ends_with('e') && takes_es ? stem : word);
}

}  // namespace

std::string target_key(std::string_view target) {
  thread_local WordSplitter splitter;
  std::string key;
  for (const auto word : splitter.split(target)) (key += without_number(word)) += ' ';
  return key;
}

void TargetTally::add(std::string_view target, int32_t label) {
  Spellings& entry = by_key_[target_key(target)];
  entry.counts.resize(labels_);
  ++entry.counts[label];
  ++entry.total;
  const int64_t uses = ++entry.uses[std::string(target)];
  if (entry.target.empty() || uses > entry.uses[entry.target]) entry.target = target;
}

std::vector<TargetTally::Entry> TargetTally::entries() const {
  std::vector<Entry> all;
  all.reserve(by_key_.size());
  for (const auto& [key, entry] : by_key_) all.push_back(static_cast<const Entry&>(entry));
  std::ranges::stable_sort(all, std::greater(), &Entry::total);
  return all;
}

}  // namespace sentio
