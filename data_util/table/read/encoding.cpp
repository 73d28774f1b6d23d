#include "data_util/table/read/encoding.h"

#include <algorithm>
#include <memory>

#include <uchardet/uchardet.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

namespace sentio::tables {

std::string marked_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(bytes.data(), bytes.size(), nullptr, &status);
  // UTF-7's byte-order mark is plain ASCII, so a text could start with it by chance.
  return name && name != std::string_view("UTF-7") ? name : "";
}

bool is_mostly_utf8(std::string_view bytes) {
  int64_t balance = 0;
  const auto size = static_cast<int32_t>(bytes.size());
  for (int32_t at = 0; at < size;) {
    UChar32 character = 0;
    U8_NEXT(bytes, at, size, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    if (character > 0x7F) ++balance;
    if (character < 0) balance -= 3;
  }
  return balance >= 0;
}

std::string guess_encoding(std::string_view bytes) {
  if (is_mostly_utf8(bytes)) return "UTF-8";
  // uchardet takes the curly quotes of English for the letters of a DOS code page.
  const auto is_high = [](unsigned char byte) { return byte > 0x7F; };
  const auto is_punctuation = [](unsigned char byte) { return byte == 0x85 || (byte >= 0x91 && byte <= 0x97); };
  if (2 * std::ranges::count_if(bytes, is_punctuation) > std::ranges::count_if(bytes, is_high)) return "WINDOWS-1252";
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

bool is_binary(std::string_view bytes) {
  const size_t controls =
      std::ranges::count_if(bytes, [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < '\x1A'); });
  return controls > 2 && controls * 25 > bytes.size() && marked_encoding(bytes).empty();
}

std::optional<std::string> decode_short(std::string_view bytes, const std::string& encoding) {
  const icu::UnicodeString units(bytes.data(), static_cast<int32_t>(bytes.size()), encoding.c_str());
  if (units.isBogus() != 0) return std::nullopt;
  std::string text;
  return units.toUTF8String(text);
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
}

}  // namespace sentio::tables
