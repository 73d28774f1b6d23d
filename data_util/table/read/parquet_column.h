#pragma once

#include <memory>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

#include "data_util/table/table.h"

namespace sentio::tables {

// One column of a batch, converted to text. Throws parquet::ParquetException.
class ParquetColumn {
 public:
  explicit ParquetColumn(std::shared_ptr<arrow::Array> values, size_t depth = 0);

  // A list of one value is that value, and an empty list is blank.
  void read(int64_t row, Cell& cell) const;

  bool has_broken_text() const { return !is_utf8_ && conversion_ == Conversion::kAsCast; }
  bool has_raw_bytes() const { return !is_utf8_ && conversion_ == Conversion::kTextOrHex; }

 private:
  enum class Conversion : uint8_t { kAsCast, kTextOrHex, kHex, kUuid, kDuration };

  template <typename Array>
  const Array& as() const {
    return static_cast<const Array&>(*values_);
  }

  void cast(const std::shared_ptr<arrow::DataType>& type);
  void prepare_scalars();
  void read_value(int64_t row, Cell& cell) const;
  void read_scalar(int64_t row, Cell& cell) const;
  void read_nested(int64_t row, std::string& json) const;

  std::shared_ptr<arrow::Array> values_;
  Cell::Kind kind_ = Cell::Kind::kText;
  Conversion conversion_ = Conversion::kAsCast;
  bool is_utf8_ = true;
  std::vector<ParquetColumn> children_;
};

// With a column such as "review.text" for each field of a struct.
std::shared_ptr<arrow::RecordBatch> flatten_structs(std::shared_ptr<arrow::RecordBatch> batch);

}  // namespace sentio::tables
