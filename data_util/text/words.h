#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sentio {

// Bytes [begin, end) of a text, or tokens likewise.
struct Span {
  int32_t begin = 0;
  int32_t end = 0;

  int32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  std::string_view of(std::string_view text) const { return text.substr(begin, size()); }
  auto operator<=>(const Span&) const = default;
};

// Normalises a UTF-8 text (NFKC, case folded, invisible characters removed) and splits it. Letters and digits join
// into words; each Chinese character, kana, Thai letter, punctuation mark and emoji stands alone.
class WordSplitter {
 public:
  enum class Form : uint8_t {
    kAsWritten,
    kCanonical,  // Chinese is simplified, and a link, an e-mail address or a long number is one placeholder
  };

  explicit WordSplitter(Form form = Form::kAsWritten) : form_(form) {}

  // The words are valid until the next call. `places` receives their byte spans in the original text.
  const std::vector<std::string_view>& split(std::string_view text, std::vector<Span>* places = nullptr);

 private:
  void add_words(std::string_view part);

  Form form_;
  std::string normal_;
  std::vector<std::string_view> words_;
};

// The byte offsets at which words begin and end for a reader, by ICU's rules and its dictionary of Chinese.
std::vector<int32_t> word_breaks(std::string_view text);

// The same for sentences, and for grapheme clusters.
std::vector<int32_t> sentence_breaks(std::string_view text);
std::vector<int32_t> grapheme_breaks(std::string_view text);

// Reads the code point at `at`, and moves past it. An invalid byte gives U+FFFD.
char32_t next_letter(std::string_view text, size_t& at);
std::string to_utf8(char32_t letter);

// Widens a span that starts or ends inside a character.
Span whole_letters(std::string_view text, Span span);

// Whether it holds only spaces and invisible characters.
bool is_blank(std::string_view text);
bool is_utf8(std::string_view text);
int64_t count_code_points(std::string_view text);

}  // namespace sentio
