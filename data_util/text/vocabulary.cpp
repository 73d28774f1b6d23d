#include "data_util/text/vocabulary.h"

#include <algorithm>

namespace sentio {

Vocabulary::Vocabulary(std::string_view lines) {
  numbers_.reserve(std::ranges::count(lines, '\n'));
  while (!lines.empty()) {
    auto word = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(word.size() + 1, lines.size()));
    if (word.ends_with('\r')) word.remove_suffix(1);
    append(word);
  }
}

void Vocabulary::append(std::string_view word) {
  numbers_.insert_or_assign(word, size());
  words_.emplace_back(word);
}

std::string Vocabulary::to_lines() const {
  std::string lines;
  for (const auto& word : words_) {
    lines += word;
    lines += '\n';
  }
  return lines;
}

int32_t Vocabulary::add(std::string_view word) {
  const auto [entry, is_new] = numbers_.try_emplace(word, size());
  if (is_new) words_.emplace_back(word);
  return entry->second;
}

}  // namespace sentio
