#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sentio {

// What tells Chinese from English, in words as WordSplitter gives them.
struct LanguageCounts {
  int64_t chinese = 0;         // characters
  int64_t common_chinese = 0;  // of those, such as 很
  int64_t latin = 0;           // words in ASCII letters
  int64_t common_english = 0;  // of those, such as "the"

  void add(std::span<const std::string_view> words);
};

// Of a text that may mix the two, whether its grammar is Chinese: either borrows names from the other.
bool is_chinese(std::string_view text);

}  // namespace sentio
