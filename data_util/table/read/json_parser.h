#pragma once

#include <memory>
#include <string>

#include "data_util/table/read/json_rows.h"
#include "data_util/table/read/text_stream.h"

namespace sentio::tables {

// Feeds any number of JSON documents to JsonRows, a piece at a time.
class JsonParser {
 public:
  JsonParser(TextStream text, std::string list_key);
  ~JsonParser();

  // A row has no cells for the keys that come after its last one.
  bool next(Row& row);

  const JsonRows& rows() const { return rows_; }
  const Source& source() const { return text_.source(); }

 private:
  struct Library;

  TextStream text_;
  JsonRows rows_;
  std::unique_ptr<Library> library_;
};

}  // namespace sentio::tables
