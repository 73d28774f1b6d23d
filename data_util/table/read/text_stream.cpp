#include "data_util/table/read/text_stream.h"

#include <algorithm>
#include <array>

#include <unicode/ucnv_cb.h>

#include "data_util/table/limits.h"
#include "data_util/table/read/encoding.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";
constexpr std::string_view kReplacement = "\uFFFD";

std::string encoding_advice() {
  return fmt::format("set {} to utf-8, utf-16, gb18030, big5 or windows-1252", setting_name("encoding"));
}

int64_t count_line_ends(std::string_view text) {
  int64_t count = 0;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
  for (size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (first_line(text.substr(at)).size_with_end == 1) ++count;
  }
  return count;
}

void replace_and_count(const void* count, UConverterToUnicodeArgs* output, const char* /*bytes*/, int32_t /*size*/,
                       UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // a notice of a reset or a close
  size_t& broken = *static_cast<size_t*>(const_cast<void*>(count));
  ++broken;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(output, u"\uFFFD", 1, 0, status);
}

}  // namespace

// Quotes the first word that is not ASCII, since a wrong guess shows there.
void note_encoding(const Source& source, const std::string& encoding, std::string_view bytes) {
  constexpr size_t kMostBefore = 10;
  constexpr size_t kMostAfter = 100;
  constexpr std::string_view kBreaks = " \t\r\n,;\"";
  const size_t first = std::ranges::find_if(bytes, [](unsigned char byte) { return byte > 0x7F; }) - bytes.begin();
  const size_t start = std::max(bytes.find_last_of(kBreaks, first) + 1, first - std::min(first, kMostBefore));
  const size_t end = std::min({bytes.find_first_of(kBreaks, first), first + kMostAfter, bytes.size()});
  const auto word = bytes.substr(start, end - start);
  source.note(R"(read as {}, as in "{:.24}"; set {} if that is wrong)", encoding,
              printable(decode_short(word, encoding).value_or("")), setting_name("encoding"));
}

Line first_line(std::string_view text) {
  // Search in short steps: in a file with no LF, each line would otherwise scan all the rest for one.
  constexpr size_t kStep = 512;
  for (size_t start = 0; start < text.size(); start += kStep) {
    const auto step = text.substr(start, kStep);
    const size_t feed = step.find('\n');
    const size_t found = std::min(feed, step.substr(0, feed).find('\r'));
    if (found == std::string_view::npos) continue;
    const size_t size = start + found;
    for (const std::string_view end : {"\n", "\r\n", "\r\r\n", "\r"}) {
      if (text.substr(size).starts_with(end)) return {text.substr(0, size), size + end.size()};
    }
  }
  return {text, text.size()};
}

TextStream::TextStream(Source source, const std::string& encoding) : source_(std::move(source)) {
  // A byte-order mark is reliable, so it overrides the setting, which may be meant for another file.
  const auto marked = marked_encoding(source_.head());
  if (!marked.empty()) {
    use_encoding(marked);
  } else if (!encoding.empty()) {
    use_encoding(encoding);
  }
  while (ahead().starts_with(kByteOrderMark)) skip(kByteOrderMark.size());
}

std::string_view TextStream::ahead() {
  constexpr size_t kLeast = kMaxRowBytes + 16;
  if (!ended_ && text_.size() - start_ < kLeast) {
    text_.erase(0, start_);
    start_ = 0;
    while (!ended_ && text_.size() < 2 * kLeast - kMebibyte) read_more();
  }
  return std::string_view(text_).substr(start_);
}

void TextStream::skip(size_t bytes) {
  line_ += count_line_ends(std::string_view(text_).substr(start_, bytes));
  start_ += bytes;
}

std::string TextStream::read_all(size_t most) {
  std::string all;
  while (!ahead().empty() && all.size() <= most) {
    const auto line = first_line(ahead());
    all += line.text;
    if (line.size_with_end > line.text.size()) all += '\n';
    skip(line.size_with_end);
  }
  return all;
}

void TextStream::use_encoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  encoding_ = name;
  // Python's name for UTF-8 with a byte-order mark.
  decoder_.adoptInstead(ucnv_open(ucnv_compareNames(name.c_str(), "utf-8-sig") == 0 ? "UTF-8" : name.c_str(), &status));
  encoder_.adoptInstead(ucnv_open("UTF-8", &status));
  if (status > U_ZERO_ERROR) source_.fail(R"(the encoding "{}" is not supported; {})", name, encoding_advice());
}

void TextStream::read_more() {
  const auto read = [&] {
    auto bytes = source_.read(offset_);
    offset_ += bytes.size();
    ended_ = bytes.empty();
    return bytes;
  };
  auto bytes = read();
  // ASCII reads alike in every encoding, so the choice waits for the first byte that tells them apart.
  if (decoder_.getAlias() == nullptr) {
    if (std::ranges::none_of(bytes, [](unsigned char byte) { return byte > 0x7F; })) {
      text_ += bytes;
      return;
    }
    bytes += read();
    const auto guess = guess_encoding(bytes);
    if (guess.empty()) source_.fail("it is not UTF-8, and its encoding is unclear; {}", encoding_advice());
    use_encoding(guess);
    if (guess != "UTF-8") note_encoding(source_, guess, bytes);
  }
  decode(bytes);
  if (ended_) broken_.report(source_);
}

void TextStream::decode(std::string_view bytes) {
  size_t broken = 0;
  UErrorCode status = U_ZERO_ERROR;
  ucnv_setToUCallBack(decoder_.getAlias(), replace_and_count, &broken, nullptr, nullptr, &status);
  const size_t old_size = text_.size();
  text_.resize(old_size + kReplacement.size() * (bytes.size() + 4));  // the most that a byte can become
  char* output = &text_[old_size];
  const char* input = bytes.data();
  std::array<char16_t, 1024> pivot{};
  char16_t* pivot_start = pivot.data();
  char16_t* pivot_end = pivot.data();
  ucnv_convertEx(encoder_.getAlias(), decoder_.getAlias(), &output, text_.data() + text_.size(), &input,
                 input + bytes.size(), pivot.begin(), &pivot_start, &pivot_end, pivot.end(), /*reset=*/0,
                 /*flush=*/static_cast<UBool>(ended_), &status);
  if (status > U_ZERO_ERROR) source_.fail("it cannot be read as {}; {}", encoding_, encoding_advice());
  text_.resize(output - text_.data());
  if (broken > 0) report_broken(old_size, broken, bytes.size());
}

// `count` replacements were made in the text after `from`.
void TextStream::report_broken(size_t from, size_t count, size_t byte_count) {
  const std::string_view text = text_;
  const bool too_many = count > 8 && count * 50 > byte_count;
  int64_t line = line_;
  size_t counted = start_;
  for (size_t i = 0; i < count; ++i) {
    const size_t at = text.find(kReplacement, from);
    if (broken_.shows_more_lines() || too_many) line += count_line_ends(text.substr(counted, at - counted));
    if (too_many) source_.fail_at(line, "from here on it is not {}; {}", encoding_, encoding_advice());
    broken_.add(line);
    counted = at;
    from = at + kReplacement.size();
  }
}

}  // namespace sentio::tables
