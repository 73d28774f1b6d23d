#pragma once

#include <bitset>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace sentio::tables {

// Matches short texts that consist of set phrases and nothing else, ignoring case, spaces and punctuation.
// Every row is tested and a regular expression is too slow, so most texts are rejected by their first and last bytes.
class Phrases {
 public:
  static constexpr size_t kLongestText = 90;

  // A pattern is a run of slots, as in "no written? review|comment". `?` marks an optional slot, and the word `#`
  // is any number. Patterns are literals in lower case, and end with a word of three bytes or more.
  Phrases(std::initializer_list<std::string_view> patterns);

  // Whether the text is one phrase, or several in a row.
  bool match(std::string_view text) const;

 private:
  struct Slot {
    std::vector<std::string_view> words;
    bool is_optional = false;
  };
  using Pattern = std::vector<Slot>;
  using Positions = std::bitset<kLongestText + 1>;

  void add_to_prefilter(const Pattern& pattern);
  bool has_known_suffix(std::string_view text) const;
  bool match_letters(std::string_view letters) const;
  static Positions match_ends(const Pattern& pattern, std::string_view letters, size_t start);

  std::vector<Pattern> patterns_;
  std::bitset<1 << 16> prefixes_;
  std::bitset<1 << 16> suffixes_;
  bool may_end_with_number_ = false;
};

}  // namespace sentio::tables
