#include "execute/reports/target_tally.h"

#include <algorithm>

#include <fmt/format.h>

#include "data_util/io/outputs.h"
#include "data_util/table/table.h"
#include "getConfig/strings.h"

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

// The target's sentence, or as much of a long one as lies near it.
std::string sentence_around(Span target, std::string_view text) {
  constexpr int32_t kReach = 160;  // bytes
  const Span near =
      whole_letters(text, {std::max(0, target.begin - kReach), std::min<int32_t>(text.size(), target.end + kReach)});
  Span sentence = near;
  for (const int32_t place : sentence_breaks(near.of(text))) {
    if (near.begin + place <= target.begin) sentence.begin = near.begin + place;
    if (near.begin + place >= target.end) sentence.end = std::min(sentence.end, near.begin + place);
  }
  return fmt::format("{}{}{}", sentence.begin == near.begin && near.begin > 0 ? "…" : "", trim(sentence.of(text)),
                     sentence.end == near.end && near.end < std::ssize(text) ? "…" : "");
}

void offer_example(std::vector<TargetTally::Example>& best, const Answer& answer, std::string_view text) {
  constexpr size_t kExamples = 3;
  if (best.size() == kExamples && best.back().confidence >= answer.value().confidence) return;
  auto sentence = sentence_around(answer.about, text);
  if (std::ranges::contains(best, sentence, &TargetTally::Example::sentence)) return;
  best.push_back({std::move(sentence), answer.value().confidence});
  std::ranges::stable_sort(best, std::greater(), &TargetTally::Example::confidence);
  best.resize(std::min(best.size(), kExamples));
}

}  // namespace

std::string target_key(std::string_view target) {
  thread_local WordSplitter splitter;
  std::string key;
  for (const auto word : splitter.split(target)) key += without_number(word) + ' ';
  return key;
}

void TargetTally::add(const Answer& answer, std::string_view text) {
  const auto spelling = answer.about.of(text);
  Spellings& entry = by_key_[target_key(spelling)];
  entry.counts.resize(labels_);
  entry.examples.resize(labels_);
  ++entry.counts[answer.value().label];
  ++entry.total;
  int64_t& uses = entry.uses[std::string(spelling)];
  ++uses;
  if (entry.target.empty() || uses > entry.uses[entry.target]) entry.target = spelling;
  if (keeps_examples_) offer_example(entry.examples[answer.value().label], answer, text);
}

std::vector<TargetTally::Entry> TargetTally::entries() const {
  std::vector<Entry> all;
  all.reserve(by_key_.size());
  for (const auto& [key, entry] : by_key_) all.push_back(static_cast<const Entry&>(entry));
  std::ranges::stable_sort(all, std::greater(), &Entry::total);
  return all;
}

void TargetTally::write(const Path& path, const Labels& labels) const {
  std::vector<std::string> columns{"target", "mentions"};
  for (const std::string prefix : {"count_", "quotes_"}) {
    for (const auto& label : labels.names()) columns.push_back(prefix + label);
  }
  const auto table = create_table(path, columns);
  stamp_output(table->file(), "predict");
  const auto number = [](int64_t value) { return Cell{std::to_string(value), Cell::Kind::kNumber}; };
  for (const Entry& entry : entries()) {
    Row row{{{entry.target}, number(entry.total)}};
    std::ranges::transform(entry.counts, std::back_inserter(row.cells), number);
    for (const auto& examples : entry.examples) {
      std::string& quotes = row.cells.emplace_back().text;
      for (const Example& example : examples) {
        if (!quotes.empty()) quotes += '\n';
        quotes += example.sentence;
      }
    }
    table->write(row);
  }
  table->commit();
}

}  // namespace sentio
