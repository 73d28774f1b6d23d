#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "data_util/table/read/source.h"

namespace sentio::tables {

// Builds rows from the events of a JSON parser. A row is an object, an array or a lone text; rows stand one after
// another or in an array, which may be the value of `list_key` in an outer object.
class JsonRows {
 public:
  JsonRows(Source source, std::string list_key);

  void open(char bracket);
  void close(char bracket);
  void key(std::string_view name);
  void value(std::string_view text, Cell::Kind kind);

  // Fails if the value that is being read is too long with this many more bytes.
  void check_size(size_t more) const { source_.check_cell(line, nested_.size() + more); }

  bool is_inside_value() const { return !brackets_.empty(); }

  int64_t line = 1;  // that the parser is in
  std::deque<Row> ready;
  std::vector<std::string> keys;       // in order of first sight; cell i of a row is the value of key i
  std::vector<std::string> list_keys;  // those that hold an array of objects

 private:
  size_t depth() const { return brackets_.size(); }
  bool is_outside_list() const;
  void select_column(std::string_view name);
  void separate_nested();
  void set_cell(std::string_view text, Cell::Kind kind);
  void begin_row();

  Source source_;
  std::string list_key_;
  bool in_list_ = false;  // whether the outer object's last key was list_key_
  int64_t documents_ = 0;
  std::string brackets_;  // those that are open
  size_t row_depth_ = 0;  // how many are open within the row, or 0 between rows
  std::unordered_map<std::string, size_t> column_of_key_;
  Row row_;
  size_t row_bytes_ = 0;
  size_t column_ = 0;
  size_t values_ = 0;   // in the row so far
  std::string nested_;  // the JSON of the cell that is being read
};

}  // namespace sentio::tables
