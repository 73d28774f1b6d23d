#pragma once

#include <memory>
#include <string_view>

#include "data_util/table/read/text_stream.h"

namespace sentio::tables {

// What a parser reports, in the order of the text.
class JsonEvents {
 public:
  virtual ~JsonEvents() = default;

  virtual void open(char bracket) = 0;
  virtual void close(char bracket) = 0;
  virtual void key(std::string_view name) = 0;
  virtual void value(std::string_view text, Cell::Kind kind) = 0;

  int64_t line = 1;  // that the parser is in
};

// Parses any number of JSON documents, a piece at a time.
class JsonParser {
 public:
  JsonParser(TextStream text, JsonEvents& events);
  ~JsonParser();

  // Returns false once all of the text has been parsed.
  bool parse_more();

 private:
  struct Library;

  TextStream text_;
  JsonEvents* events_;
  std::unique_ptr<Library> library_;
};

}  // namespace sentio::tables
