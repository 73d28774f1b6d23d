#include "data_util/text/simplified_chinese.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <unicode/translit.h>

#include "data_util/text/words.h"

namespace sentio {
namespace {

constexpr char32_t kFirstCharacter = 0x4E00;
constexpr char32_t kLastCharacter = 0x9FFF;

// A character at a time, so that its token does not depend on its neighbours, and costs one table lookup.
std::vector<std::string> simplify_all() {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Transliterator> converter(
      icu::Transliterator::createInstance("Traditional-Simplified", UTRANS_FORWARD, status));
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("cannot simplify Chinese: ") + u_errorName(status));
  std::vector<std::string> forms;
  for (char32_t character = kFirstCharacter; character <= kLastCharacter; ++character) {
    icu::UnicodeString text(static_cast<UChar32>(character));
    converter->transliterate(text);
    std::string form;
    text.toUTF8String(form);
    forms.push_back(std::move(form));
  }
  return forms;
}

}  // namespace

std::string_view simplified(std::string_view word) {
  constexpr size_t kBytesOfCharacter = 3;
  if (word.size() != kBytesOfCharacter) return word;
  size_t at = 0;
  const char32_t character = next_letter(word, at);
  if (character < kFirstCharacter || character > kLastCharacter) return word;
  static const auto forms = simplify_all();
  return forms[character - kFirstCharacter];
}

}  // namespace sentio
