#include "data_util/table/phrases.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <string>

#include <unicode/uchar.h>

#include "data_util/text/words.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr size_t kHanBytes = 3;

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

bool is_ascii_separator(char byte) {
  const int lower = byte | 0x20;
  return is_ascii(byte) && !is_digit(byte) && (lower < 'a' || lower > 'z');
}

// The blocks of UTF-8 that hold the punctuation of Chinese.
bool starts_with_cjk_punctuation(std::string_view text) {
  return text.size() >= kHanBytes && (text.starts_with("\xE3\x80") || text.starts_with("\xEF\xBC"));
}

std::string_view trim_leading_separators(std::string_view text) {
  while (!text.empty()) {
    if (is_ascii_separator(text.front())) {
      text.remove_prefix(1);
    } else if (starts_with_cjk_punctuation(text)) {
      text.remove_prefix(kHanBytes);
    } else {
      break;
    }
  }
  return text;
}

std::string_view trim_trailing_separators(std::string_view text) {
  while (!text.empty()) {
    if (is_ascii_separator(text.back())) {
      text.remove_suffix(1);
    } else if (text.size() >= kHanBytes && starts_with_cjk_punctuation(text.substr(text.size() - kHanBytes))) {
      text.remove_suffix(kHanBytes);
    } else {
      break;
    }
  }
  return text;
}

// Case-insensitive.
size_t pair_hash(char first, char second) {
  return static_cast<unsigned char>(first | 0x20) * size_t{256} + static_cast<unsigned char>(second | 0x20);
}

// Skips the first byte of a Chinese character, which thousands of them share.
size_t prefix_hash(std::string_view text) {
  const size_t start = !is_ascii(text[0]) && text.size() >= kHanBytes ? 1 : 0;
  return pair_hash(text[start], text[start + 1]);
}

// 16 bits, and case-insensitive.
size_t suffix_hash(std::string_view suffix) {
  uint32_t bytes = 0;
  for (const char byte : suffix) bytes = bytes << 8 | static_cast<unsigned char>(byte | 0x20);
  return (bytes * 2654435761U) >> 16;
}

std::string_view last_bytes(std::string_view text, size_t count) {
  return text.substr(text.size() - std::min(text.size(), count));
}

// In lower case, with no spaces or punctuation, and with `#` for each number.
std::string letters_of(std::string_view text) {
  std::string letters;
  letters.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const char byte = text[start];
    if (!is_ascii(byte)) {
      const auto letter = static_cast<UChar32>(next_letter(text, at));
      if (u_ispunct(letter) == 0 && u_isspace(letter) == 0) letters += text.substr(start, at - start);
      continue;
    }
    ++at;
    if (is_digit(byte)) {
      if (!letters.ends_with('#')) letters += '#';
    } else if (!is_ascii_separator(byte)) {
      letters += static_cast<char>(byte | 0x20);
    }
  }
  return letters;
}

}  // namespace

Phrases::Phrases(std::initializer_list<std::string_view> patterns) {
  for (const auto text : patterns) {
    Pattern pattern;
    for (auto slot : split(text, ' ')) {
      const bool is_optional = slot.ends_with('?');
      if (is_optional) slot.remove_suffix(1);
      pattern.push_back({split(slot, '|'), is_optional});
    }
    add_to_prefilter(pattern);
    patterns_.push_back(std::move(pattern));
  }
}

void Phrases::add_to_prefilter(const Pattern& pattern) {
  for (const auto& slot : pattern) {
    for (const auto word : slot.words) {
      if (word.size() > 1) prefixes_.set(prefix_hash(word));
    }
    if (!slot.is_optional) break;
  }
  for (const auto& slot : std::views::reverse(pattern)) {
    for (const auto word : slot.words) {
      suffixes_.set(suffix_hash(last_bytes(word, 4)));
      if (word == "#") may_end_with_number_ = true;
    }
    if (!slot.is_optional) break;
  }
}

bool Phrases::match(std::string_view text) const {
  if (text.size() > kLongestText) return false;
  text = trim_leading_separators(text);
  if (text.size() < 2 || !prefixes_[prefix_hash(text)]) return false;
  text = trim_trailing_separators(text);
  return !text.empty() && has_known_suffix(text) && match_letters(letters_of(text));
}

bool Phrases::has_known_suffix(std::string_view text) const {
  if (is_digit(text.back())) return may_end_with_number_;
  return suffixes_[suffix_hash(last_bytes(text, 4))] || suffixes_[suffix_hash(last_bytes(text, 3))];
}

bool Phrases::match_letters(std::string_view letters) const {
  Positions reached;
  reached.set(0);
  for (size_t start = 0; start < letters.size(); ++start) {
    if (!reached[start]) continue;
    for (const auto& pattern : patterns_) reached |= match_ends(pattern, letters, start);
  }
  return !letters.empty() && reached[letters.size()];
}

Phrases::Positions Phrases::match_ends(const Pattern& pattern, std::string_view letters, size_t start) {
  Positions reached;
  reached.set(start);
  size_t furthest = start;
  for (const auto& slot : pattern) {
    Positions next = slot.is_optional ? reached : Positions();
    const size_t last = furthest;
    for (size_t at = start; at <= last; ++at) {
      if (!reached[at] || at == letters.size()) continue;
      for (const auto word : slot.words) {
        if (word[0] != letters[at] || !letters.substr(at).starts_with(word)) continue;
        next.set(at + word.size());
        furthest = std::max(furthest, at + word.size());
      }
    }
    reached = next;
    if (reached.none()) break;
  }
  return reached;
}

}  // namespace sentio::tables
