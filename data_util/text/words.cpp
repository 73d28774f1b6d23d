#include "data_util/text/words.h"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include <unicode/brkiter.h>
#include <unicode/edits.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "data_util/text/private_details.h"
#include "data_util/text/simplified_chinese.h"

namespace sentio {
namespace {

enum class Kind : uint8_t { kSpace, kJoining, kAlone };

Kind look_up_kind(char32_t letter) {
  if (letter == U'\uFFFD' || u_isUWhiteSpace(letter) != 0 || u_charType(letter) == U_CONTROL_CHAR) return Kind::kSpace;
  if ((U_GET_GC_MASK(letter) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) == 0) return Kind::kAlone;
  // The scripts that put no space between words are those in which a line may break anywhere.
  const int breaking = u_getIntPropertyValue(letter, UCHAR_LINE_BREAK);
  const bool unspaced =
      breaking == U_LB_IDEOGRAPHIC || breaking == U_LB_CONDITIONAL_JAPANESE_STARTER || breaking == U_LB_COMPLEX_CONTEXT;
  return unspaced ? Kind::kAlone : Kind::kJoining;
}

Kind next_kind(std::string_view text, size_t& at) {
  static const auto ascii = [] {
    std::array<Kind, 128> kinds{};
    for (char32_t letter = 0; letter < 128; ++letter) kinds[letter] = look_up_kind(letter);
    return kinds;
  }();
  const char32_t letter = next_letter(text, at);
  if (letter < 128) return ascii[letter];
  return letter >= 0x4E00 && letter <= 0x9FFF ? Kind::kAlone : look_up_kind(letter);
}

// Scraped reviews are full of HTML line breaks.
size_t length_of_line_break(std::string_view rest) {
  for (const std::string_view tag : {"<br />", "<br/>", "<br>"}) {
    if (rest.starts_with(tag)) return tag.size();
  }
  return 0;
}

// The end of the word that continues at `at`. An apostrophe between letters is a part of it.
size_t end_of_word(std::string_view text, size_t at) {
  while (at < text.size()) {
    size_t next = at;
    if (text[next] == '\'' && next + 1 < text.size()) ++next;
    const Kind kind = next_kind(text, next);
    if (kind != Kind::kJoining) break;
    at = next;
  }
  return at;
}

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("cannot normalise text: ") + u_errorName(status));
}

void normalise(std::string_view text, std::string& normal, icu::Edits* edits) {
  UErrorCode status = U_ZERO_ERROR;
  const auto* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check(status);
  normal.clear();
  icu::StringByteSink<std::string> sink(&normal);
  normalizer->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink, edits, status);
  check(status);
}

// Phones type ’ for '. Returns the text, or `plain` with the change made.
std::string_view with_plain_apostrophes(std::string_view text, std::string& plain) {
  constexpr std::string_view kCurly = "’";
  size_t at = text.find(kCurly);
  if (at == std::string_view::npos) return text;
  plain = text;
  // A soft hyphen, which normalising removes, keeps the offsets as they were.
  for (; at != std::string::npos; at = plain.find(kCurly, at)) plain.replace(at, kCurly.size(), "'\u00AD");
  return plain;
}

// Where a word of the normalised text stands in the original.
Span place_of(std::string_view word, std::string_view normal, std::string_view original,
              icu::Edits::Iterator& changes) {
  UErrorCode status = U_ZERO_ERROR;
  const auto source_of = [&](const char* byte, bool is_last) {
    const auto index = static_cast<int32_t>(byte - normal.data());
    changes.findDestinationIndex(index, status);
    if (changes.hasChange() != 0) return changes.sourceIndex() + (is_last ? changes.oldLength() : 0);
    return changes.sourceIndex() + index - changes.destinationIndex() + (is_last ? 1 : 0);
  };
  const Span place{source_of(&word.front(), false), source_of(&word.back(), true)};
  check(status);
  return whole_letters(original, place);  // for the rest of a ’
}

template <auto MakeIterator>
std::vector<int32_t> breaks_by(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  thread_local const std::unique_ptr<icu::BreakIterator> iterator(MakeIterator(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer bytes(utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
  check(status);
  iterator->setText(bytes.getAlias(), status);
  std::vector<int32_t> breaks;
  for (int32_t at = iterator->first(); at != icu::BreakIterator::DONE; at = iterator->next()) breaks.push_back(at);
  return breaks;
}

}  // namespace

const std::vector<std::string_view>& WordSplitter::split(std::string_view text, std::vector<Span>* places) {
  icu::Edits edits;
  std::string plain;
  normalise(with_plain_apostrophes(text, plain), normal_, places ? &edits : nullptr);
  const std::string_view normal = normal_;
  const bool is_canonical = form_ == Form::kCanonical;
  words_.clear();
  std::vector<std::pair<size_t, std::string_view>> placeholders;  // by the number of the word
  int32_t done = 0;
  std::vector<PrivateDetail> details;
  if (is_canonical) details = find_private_details(normal);
  for (const auto& [place, placeholder] : details) {
    add_words(Span{done, place.begin}.of(normal));
    placeholders.emplace_back(words_.size(), placeholder);
    words_.push_back(place.of(normal));
    done = place.end;
  }
  add_words(normal.substr(done));

  if (places) {
    places->clear();
    auto changes = edits.getFineIterator();
    for (const auto word : words_) places->push_back(place_of(word, normal, text, changes));
  }
  // Done last, since place_of() needs each word to point into the normalised text.
  for (const auto& [number, placeholder] : placeholders) words_[number] = placeholder;
  if (is_canonical) std::ranges::transform(words_, words_.begin(), simplified);
  return words_;
}

void WordSplitter::add_words(std::string_view part) {
  for (size_t at = 0; at < part.size();) {
    const size_t begin = at;
    if (part[at] == '<') at += length_of_line_break(part.substr(at));
    if (at > begin) continue;
    const Kind kind = next_kind(part, at);
    if (kind == Kind::kJoining) at = end_of_word(part, at);
    if (kind != Kind::kSpace) words_.push_back(part.substr(begin, at - begin));
  }
}

std::vector<int32_t> word_breaks(std::string_view text) {
  return breaks_by<icu::BreakIterator::createWordInstance>(text);
}

std::vector<int32_t> sentence_breaks(std::string_view text) {
  return breaks_by<icu::BreakIterator::createSentenceInstance>(text);
}

std::vector<int32_t> grapheme_breaks(std::string_view text) {
  return breaks_by<icu::BreakIterator::createCharacterInstance>(text);
}

char32_t next_letter(std::string_view text, size_t& at) {
  UChar32 letter = 0;
  U8_NEXT_OR_FFFD(text, at, text.size(), letter);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
  return letter;
}

std::string to_utf8(char32_t letter) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, letter);
  return {bytes.data(), length};
}

Span whole_letters(std::string_view text, Span span) {
  const auto is_inside = [&](int32_t at) { return at > 0 && at < std::ssize(text) && U8_IS_TRAIL(text[at]); };
  while (is_inside(span.begin)) --span.begin;
  while (is_inside(span.end)) ++span.end;
  return span;
}

bool is_blank(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    const char32_t letter = next_letter(text, at);
    if (look_up_kind(letter) != Kind::kSpace && u_hasBinaryProperty(letter, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0)
      return false;
  }
  return true;
}

bool is_utf8(std::string_view text) {
  for (size_t at = 0, begin = 0; at < text.size(); begin = at) {
    const char32_t letter = next_letter(text, at);
    if (letter == U'\uFFFD' && text.substr(begin, at - begin) != "\uFFFD") return false;
  }
  return true;
}

int64_t count_code_points(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

}  // namespace sentio
