#include "data_util/io/files.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"

namespace sentio::tables {
namespace {

// An object on each line.
class JsonWriter : public TableWriter {
 public:
  JsonWriter(const Path& path, ColumnNames columns, bool as_array)
      : TableWriter(path), columns_(std::move(columns)), as_array_(as_array) {
    if (as_array_) file().write("[");
  }

  void write(const Row& row) override {
    line_.clear();
    if (as_array_) line_ += is_first_ ? "\n" : ",\n";
    is_first_ = false;
    line_ += '{';
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (i > 0) line_ += ", ";
      append_json_string(line_, columns_[i]);
      line_ += ": ";
      append(row.cells.at(i));
    }
    line_ += as_array_ ? "}" : "}\n";
    file().write(line_);
  }

  void commit() override {
    if (as_array_) file().write("\n]\n");
    file().commit();
  }

 private:
  void append(const Cell& cell) {
    if (cell.kind == Cell::Kind::kPercentage) {
      append_json_value(line_, {cell.text, Cell::Kind::kNumber});
    } else {
      append_json_value(line_, cell);
    }
  }

  ColumnNames columns_;
  bool as_array_;
  bool is_first_ = true;
  std::string line_;
};

}  // namespace

Writer create_json(const Path& path, const ColumnNames& columns, bool as_array) {
  return std::make_unique<JsonWriter>(path, columns, as_array);
}

}  // namespace sentio::tables
