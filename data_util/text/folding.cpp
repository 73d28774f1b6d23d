#include "data_util/text/folding.h"

#include <algorithm>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uniset.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

bool is_visible_ascii(char letter) {
  return letter > ' ' && letter <= '~';
}

}  // namespace

std::string_view trim_unicode(std::string_view text) {
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  static const icu::UnicodeSet spaces = [] {
    UErrorCode status = U_ZERO_ERROR;
    return icu::UnicodeSet(uR"([\u0000-\u0020\u0085\u00A0\u2000-\u200F\u2028\u2029\u202F\u3000\uFEFF])", status);
  }();
  text.remove_prefix(spaces.spanUTF8(text.data(), text.size(), USET_SPAN_SIMPLE));
  return text.substr(0, spaces.spanBackUTF8(text.data(), text.size(), USET_SPAN_SIMPLE));
}

std::string fold(std::string_view text) {
  text = trim_unicode(text);
  if (std::ranges::all_of(text, is_visible_ascii)) return lower_case(text);
  std::string folded;
  icu::StringByteSink sink(&folded);
  UErrorCode status = U_ZERO_ERROR;
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return folded;
}

}  // namespace sentio
