#pragma once

#include <deque>
#include <string>
#include <vector>

#include "data_util/table/read/json_parser.h"
#include "data_util/table/read/json_schema.h"

namespace sentio::tables {

// Builds a row of each value of the field `records`, with a column for each field under it.
class JsonRows : public JsonEvents {
 public:
  JsonRows(Source source, JsonSchema schema, size_t records);
  JsonRows(const JsonRows&) = delete;
  JsonRows& operator=(const JsonRows&) = delete;
  ~JsonRows() override = default;

  const std::vector<std::string>& columns() const { return columns_; }

  void open(char bracket) override;
  void close(char bracket) override;
  void key(std::string_view name) override;
  void value(std::string_view text, Cell::Kind kind) override;

  std::deque<Row> ready;

 private:
  static constexpr size_t kNone = -1;

  // The values that one row has for one column.
  struct Values {
    size_t count = 0;
    bool agree = true;  // they are one value, given by several objects, such as annotators
    std::string json;   // the start of their array, once there are two
  };

  void lay_out_columns();
  size_t skip_late_key(std::string_view name);
  void add_lone_value(size_t field, std::string_view text, Cell::Kind kind);
  void add_value(size_t field, std::string_view text, Cell::Kind kind);
  void add_further_value(size_t column, const Cell& cell);
  void separate_json();
  void end_json();
  void begin_row();
  void end_row();

  Source source_;
  JsonSchema schema_;
  size_t records_;
  std::vector<std::string> columns_;
  std::vector<size_t> column_of_field_;
  std::vector<bool> stays_json_;  // by field
  JsonCursor cursor_;
  int64_t documents_ = 0;
  bool warned_ = false;

  Row row_;
  std::vector<Values> values_;  // by column
  size_t row_bytes_ = 0;
  size_t row_depth_ = 0;    // the cursor's inside the row, or 0 between rows
  size_t open_arrays_ = 0;  // inside the row

  std::string json_;  // of a value that is kept whole
  size_t json_field_ = 0;
  size_t json_depth_ = 0;
};

}  // namespace sentio::tables
