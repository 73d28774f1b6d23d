#include "data_util/text/readability.h"

#include <algorithm>
#include <map>

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

constexpr size_t kMaxWords = 100'000;        // that a text is judged by
constexpr double kMaxForeignFraction = 0.5;  // of a text's words

// The fraction of a text's words that a model must know. One that learnt from a hundred rows knows under half of those
// in its own language. A large vocabulary knows nearly all of them, and up to a third of French or Spanish by chance.
double min_known_fraction(int32_t vocabulary_size, double words) {
  return vocabulary_size >= 4000 && words >= 5 ? 0.35 : 0.2;
}

char32_t first_letter(std::string_view word) {
  size_t at = 0;
  return word.empty() ? 0 : next_letter(word, at);
}

bool is_letter(char32_t letter) {
  return u_isalpha(letter) != 0;
}

bool is_emoji(char32_t letter) {
  return u_hasBinaryProperty(letter, UCHAR_EXTENDED_PICTOGRAPHIC) != 0;
}

// Without accents, which some tokenizers strip.
int64_t count_letters(std::string_view word) {
  int64_t letters = 0;
  for (size_t at = 0; at < word.size();) {
    const char32_t letter = next_letter(word, at);
    if (u_charType(letter) != U_NON_SPACING_MARK) ++letters;
  }
  return letters;
}

UScriptCode script_of(char32_t letter) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(letter, &status);
}

bool is_chinese_or_japanese(UScriptCode script) {
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA;
}

// English vocabularies hold a few hundred Chinese characters, and those made for Chinese many thousands.
bool has_tokens_for_chinese(const Tokenizer& tokenizer) {
  constexpr char32_t kSampleStride = 41;
  int tried = 0;
  int found = 0;
  for (char32_t character = U'一'; character <= U'龥'; character += kSampleStride) {
    // Twice, since a first word may gain a token for the space before it.
    const auto tokens = tokenizer.encode(to_utf8(character) + to_utf8(character));
    ++tried;
    if (tokens.size() <= 3 && !std::ranges::contains(tokens, tokenizer.unknown)) ++found;
  }
  return found * 10 > tried;
}

}  // namespace

struct Readability::Word {
  bool is_emoji;
  UScriptCode script;
  int64_t letters;
  Tokens tokens;
};

Readability::Readability(std::shared_ptr<const Tokenizer> tokenizer)
    : tokenizer_(std::move(tokenizer)), has_subwords_(tokenizer_->special_tokens.has_value()) {
  if (has_subwords_) {
    reads_chinese_ = has_tokens_for_chinese(*tokenizer_);
  } else {
    survey_vocabulary();
  }
}

void Readability::survey_vocabulary() {
  constexpr int64_t kCommonScriptOneIn = 20;  // words of the vocabulary
  std::map<int, int64_t> words_by_script;
  for (const auto word : split(tokenizer_->files.at(std::string(WordTokenizer::kFile)), '\n')) {
    is_word_.push_back(is_letter(first_letter(word)));
    if (is_word_.back()) ++words_by_script[script_of(first_letter(word))];
  }
  const int64_t words = std::ranges::count(is_word_, true);
  for (const auto& [script, count] : words_by_script) {
    if (count * kCommonScriptOneIn >= words) scripts_.insert(script);
  }
}

// A fast path that accepts most texts without tokenizing them again.
bool Readability::is_plainly_readable(std::string_view text, Tokens tokens) const {
  const int64_t unknown = std::ranges::count(tokens, tokenizer_->unknown);
  if (!has_subwords_) {
    const int64_t known = std::ranges::count_if(tokens, [&](int32_t token) { return is_word_[token]; });
    return unknown == 0 || known > 2 * unknown;
  }
  const int64_t non_ascii = std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0x80; });
  return unknown == 0 && non_ascii * 10 < std::ssize(text);
}

bool Readability::knows(const Word& word) const {
  if (word.tokens.empty() || std::ranges::contains(word.tokens, tokenizer_->unknown)) return false;
  if (!has_subwords_ || word.is_emoji || word.script == USCRIPT_LATIN) return true;
  if (is_chinese_or_japanese(word.script)) return reads_chinese_;
  // A vocabulary that was not made for a script spells its words by the letter or by the byte. A Korean letter is a
  // whole syllable.
  const bool allows_token_per_letter = word.letters == 1 || word.script == USCRIPT_HANGUL;
  const int64_t tokens = std::ssize(word.tokens);
  return allows_token_per_letter ? tokens <= word.letters : tokens * 4 <= word.letters * 3;
}

bool Readability::is_foreign(const Word& word) const {
  return has_subwords_ ? word.script != USCRIPT_LATIN : !scripts_.contains(word.script);
}

std::vector<Readability::Word> Readability::words_of(std::string_view text, Tokens tokens) const {
  std::vector<Span> token_places;
  tokenizer_->encode(text, &token_places);
  std::vector<Span> word_places;
  WordSplitter splitter(has_subwords_ ? WordSplitter::Form::kAsWritten : WordTokenizer::form_in(tokenizer_->version));
  const auto& spellings = splitter.split(text, &word_places);
  std::vector<Word> words;
  size_t first = 0;
  for (size_t i = 0; i < spellings.size() && words.size() < kMaxWords; ++i) {
    const char32_t letter = first_letter(spellings[i]);
    if (!is_letter(letter) && !is_emoji(letter)) continue;
    while (first < tokens.size() && token_places[first].end <= word_places[i].begin) ++first;
    size_t end = first;
    while (end < tokens.size() && token_places[end].begin < word_places[i].end) ++end;
    words.push_back(
        {!is_letter(letter), script_of(letter), count_letters(spellings[i]), tokens.subspan(first, end - first)});
  }
  return words;
}

bool Readability::can_read(std::string_view text, Tokens tokens) const {
  if (is_plainly_readable(text, tokens)) return true;
  const auto words = words_of(text, tokens);
  if (words.empty()) return std::ranges::count(tokens, tokenizer_->unknown) < std::ssize(tokens);
  if (std::ranges::all_of(words, &Word::is_emoji)) {
    return std::ranges::any_of(words, [&](const Word& emoji) { return knows(emoji); });
  }
  double all = 0;
  double known = 0;
  double foreign = 0;
  for (const Word& word : words) {
    if (word.is_emoji) continue;
    // In a script with no spaces, a word has about two letters.
    const double weight = word.letters == 1 && word.script != USCRIPT_LATIN ? 0.5 : 1;
    all += weight;
    if (knows(word)) {
      known += weight;
    } else if (is_foreign(word)) {
      foreign += weight;
    }
  }
  return foreign <= kMaxForeignFraction * all && known >= min_known_fraction(tokenizer_->size, all) * all;
}

}  // namespace sentio
