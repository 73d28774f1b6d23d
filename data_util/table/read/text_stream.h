#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <unicode/ucnv.h>

#include "data_util/table/read/source.h"

namespace sentio::tables {

// A line ends with LF, CR LF, CR, or the CR CR LF of a file that was converted twice.
struct Line {
  std::string_view text;
  size_t size_with_end = 0;
};

Line first_line(std::string_view text);

// Logs the encoding that was guessed from `bytes`.
void note_encoding(const Source& source, const std::string& encoding, std::string_view bytes);

// A source as UTF-8. It stays a whole row ahead of its reader, so that no parser has to stop and ask for more.
class TextStream {
 public:
  // An empty `encoding` is found from the bytes.
  TextStream(Source source, const std::string& encoding);

  const Source& source() const { return source_; }

  // The rest of the text, or more than kMaxRowBytes of it. It is valid until the next call.
  std::string_view ahead();

  void skip(size_t bytes);

  // The rest of the text, with LF for each line end. It stops soon after `most` bytes.
  std::string read_all(size_t most = std::string::npos);

  // The line that ahead() starts in.
  int64_t line() const { return line_; }

 private:
  void use_encoding(const std::string& name);
  void read_more();
  void decode(std::string_view bytes);
  void report_broken(size_t from, size_t count, size_t byte_count);

  Source source_;
  size_t offset_ = 0;  // in the source
  bool ended_ = false;
  icu::LocalUConverterPointer decoder_;  // none while every byte so far is ASCII
  icu::LocalUConverterPointer encoder_;
  std::string encoding_;
  std::string text_;
  size_t start_ = 0;  // of ahead() in text_
  int64_t line_ = 1;
  Tally broken_{"broken bytes, read as U+FFFD"};
};

}  // namespace sentio::tables
