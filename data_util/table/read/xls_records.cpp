#include "data_util/table/read/xls_records.h"

#include <algorithm>
#include <cstring>

#include <unicode/unistr.h>

#include "data_util/table/read/encoding.h"

namespace sentio::tables {

XlsRecord XlsRecords::next() {
  const auto type = number_at<XlsRecord>(stream_, next_offset_, *source_);
  const auto size = number_at<uint16_t>(stream_, next_offset_ + 2, *source_);
  rest_ = stream_.substr(next_offset_ + 4, size);
  if (rest_.size() < size) fail_as_damaged_xls(*source_);
  next_offset_ += 4 + size;
  return type;
}

bool XlsRecords::has_more() const {
  return !rest_.empty() || number_at<XlsRecord>(stream_, next_offset_, *source_) == XlsRecord::kContinue;
}

void XlsRecords::enter_continuation() {
  const XlsRecord type = next();
  if (type != XlsRecord::kContinue) fail_as_damaged_xls(*source_);
}

void XlsRecords::skip(size_t bytes) {
  while (bytes > rest_.size()) {
    bytes -= rest_.size();
    enter_continuation();
  }
  rest_.remove_prefix(bytes);
}

std::string XlsRecords::read_text(size_t length, const std::string& code_page) {
  if (code_page.empty()) return read_unicode(length);
  std::string bytes;
  while (bytes.size() < length) bytes += read<char>();
  auto text = decode_short(bytes, code_page);
  if (!text) source_->fail("its code page, {}, is not supported; save it as xlsx", code_page);
  return *std::move(text);
}

// The characters are UTF-16, or their low bytes alone. Each Continue record starts with a flag for which.
std::string XlsRecords::read_unicode(size_t length) {
  constexpr uint8_t kWide = 1;
  constexpr uint8_t kHasPhonetics = 4;
  constexpr uint8_t kHasRichText = 8;
  if (length == 0 && !has_more()) return "";
  auto flags = read<uint8_t>();
  size_t bytes_after = 0;
  if ((flags & kHasRichText) != 0) bytes_after += size_t{4} * read<uint16_t>();
  if ((flags & kHasPhonetics) != 0) bytes_after += read<uint32_t>();

  std::u16string units(length, u'\0');
  for (size_t done = 0; done < length;) {
    if (rest_.empty()) flags = read<uint8_t>();
    const size_t unit_bytes = (flags & kWide) != 0 ? 2 : 1;
    const size_t count = std::min(length - done, rest_.size() / unit_bytes);
    if (count == 0 && !rest_.empty()) fail_as_damaged_xls(*source_);
    const auto piece = rest_.substr(0, count * unit_bytes);
    if (unit_bytes == 2) {
      std::memcpy(&units[done], piece.data(), piece.size());
    } else {
      std::ranges::transform(piece, &units[done], [](unsigned char byte) { return byte; });
    }
    rest_.remove_prefix(piece.size());
    done += count;
  }
  skip(bytes_after);
  std::string text;
  return icu::UnicodeString::readOnlyAlias(units).toUTF8String(text);
}

}  // namespace sentio::tables
