#include <algorithm>
#include <future>

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include "data_util/table/read/encoding.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

using enum Cell::Kind;

Cell::Kind kind_of(arrow::Type::type type) {
  if (arrow::is_numeric(type) || arrow::is_decimal(type)) return kNumber;
  if (arrow::is_temporal(type)) return kDate;
  if (arrow::is_nested(type)) return kJson;
  return type == arrow::Type::BOOL ? kBoolean : kText;
}

// "10:30:00.250000" becomes "10:30:00.25", and "10:30:00.000Z" becomes "10:30:00Z".
void drop_trailing_zeros(std::string& time) {
  const size_t point = time.find('.');
  if (point == std::string::npos) return;
  const size_t end = std::min(time.find_first_not_of("0123456789", point + 1), time.size());
  const size_t last = time.find_last_not_of('0', end - 1);
  const size_t start = last == point ? point : last + 1;
  time.erase(start, end - start);
}

// One column of a batch, spelt as text by Arrow.
class Column {  // NOLINTBEGIN(misc-no-recursion): values nest, up to kMaxNesting
 public:
  explicit Column(std::shared_ptr<arrow::Array> values, size_t depth = 0) : values_(std::move(values)) {
    if (depth > kMaxNesting) throw parquet::ParquetException("its values are nested too deeply");
    if (values_->type_id() == arrow::Type::EXTENSION) values_ = as<arrow::ExtensionArray>().storage();
    if (values_->type_id() == arrow::Type::DICTIONARY) cast(as<arrow::DictionaryArray>().dictionary()->type());
    kind_ = kind_of(values_->type_id());
    if (values_->type_id() == arrow::Type::STRUCT) {
      for (const auto& field : as<arrow::StructArray>().fields()) children_.emplace_back(field, depth + 1);
    } else if (kind_ == kJson) {
      if (values_->type_id() != arrow::Type::MAP) cast(arrow::list(values_->type()->field(0)));
      children_.emplace_back(as<arrow::ListArray>().values(), depth + 1);
    } else {
      cast(arrow::utf8());
      is_utf8_ = values_->ValidateFull().ok();
    }
  }

  void read(int64_t row, Cell& cell) const {
    cell.kind = kind_;
    cell.text.clear();
    if (values_->IsNull(row)) {
      cell.kind = kNull;
    } else if (kind_ == kJson) {
      read_nested(row, cell.text);
    } else {
      cell.text += as<arrow::StringArray>().GetView(row);
      if (!is_utf8_) cell.text = valid_utf8(cell.text);
      if (kind_ == kDate) drop_trailing_zeros(cell.text);
      if (kind_ == kNumber && cell.text == "nan") cell = {"", kNull};
    }
  }

  bool is_utf8() const { return is_utf8_; }

 private:
  template <typename Array>
  const Array& as() const {
    return static_cast<const Array&>(*values_);
  }

  void cast(const std::shared_ptr<arrow::DataType>& type) {
    if (values_->type()->Equals(type)) return;
    auto options = arrow::compute::CastOptions::Safe();
    options.allow_invalid_utf8 = true;
    PARQUET_ASSIGN_OR_THROW(values_, arrow::compute::Cast(*values_, type, options));
  }

  void read_nested(int64_t row, std::string& json) const {
    const bool is_object = values_->type_id() == arrow::Type::STRUCT;
    const int64_t count = is_object ? std::ssize(children_) : as<arrow::ListArray>().value_length(row);
    json += is_object ? '{' : '[';
    Cell cell;
    for (int64_t i = 0; i < count && json.size() <= kMaxCellBytes; ++i) {
      if (i > 0) json += ',';
      if (is_object) {
        append_json_string(json, valid_utf8(values_->type()->field(i)->name()));
        json += ':';
        children_[i].read(row, cell);
      } else {
        children_[0].read(as<arrow::ListArray>().value_offset(row) + i, cell);
      }
      append_json_value(json, cell);
    }
    json += is_object ? '}' : ']';
  }

  std::shared_ptr<arrow::Array> values_;
  Cell::Kind kind_ = kText;
  bool is_utf8_ = true;
  std::vector<Column> children_;
};  // NOLINTEND(misc-no-recursion)

class ParquetReader : public FixedColumns {
 public:
  explicit ParquetReader(Source source) : source_(std::move(source)) {
    guarded([&] { open(); });
  }

  bool next(Row& row) override {
    while (in_batch_ == batch_size_) {
      if (!next_batch_.valid()) return false;
      guarded([&] { read_batch(); });
    }
    row.line = ++given_;
    row.cells.resize(batch_.size());
    for (size_t i = 0; i < batch_.size(); ++i) batch_[i].read(in_batch_, row.cells[i]);
    ++in_batch_;
    source_.check(row);
    return true;
  }

 private:
  template <typename Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (const parquet::ParquetException& error) {
      if (std::string_view(error.what()).find("cap exceeded") != std::string_view::npos) {
        source_.fail_at(given_ + 1, "the rows from here unpack to over the limit of {} MiB; shorten their cells",
                        kMaxParquetBatchBytes / kMebibyte);
      }
      source_.fail("this Parquet file cannot be read ({:.200}); export it again", first_line(error.what()).text);
    }
  }

  void open() {
    // Pages are read as they are needed, since a row group may be the whole file.
    parquet::ReaderProperties pages(&memory_);
    pages.enable_buffered_stream();
    pages.set_buffer_size(kMebibyte / 16);
    parquet::ArrowReaderProperties batches;
    batches.set_pre_buffer(false);

    parquet::arrow::FileReaderBuilder builder;
    PARQUET_THROW_NOT_OK(builder.OpenFile(source_.rereadable_path(), /*memory_map=*/false, pages));
    batches.set_batch_size(rows_in_batch(*builder.raw_reader()->metadata()));
    PARQUET_ASSIGN_OR_THROW(file_, builder.memory_pool(&memory_)->properties(batches)->Build());
    PARQUET_ASSIGN_OR_THROW(batches_, file_->GetRecordBatchReader());
    for (const auto& name : batches_->schema()->field_names()) columns_.push_back(valid_utf8(name));
    unpack_next_batch();
  }

  // On another thread, since unpacking takes as long as all the rest.
  void unpack_next_batch() {
    next_batch_ = std::async(std::launch::async, [this] { return batches_->Next(); });
  }

  // Fewer where rows are long.
  int64_t rows_in_batch(const parquet::FileMetaData& metadata) const {
    int64_t row_bytes = 1;
    for (int i = 0; i < metadata.num_row_groups(); ++i) {
      const auto group = metadata.RowGroup(i);
      row_bytes = std::max(row_bytes, group->total_byte_size() / std::max<int64_t>(group->num_rows(), 1));
    }
    source_.check_row(1, metadata.num_columns(), row_bytes);
    return std::min<int64_t>(kMaxRowBytes / row_bytes, 8192);
  }

  void read_batch() {
    batch_.clear();
    PARQUET_ASSIGN_OR_THROW(const auto batch, next_batch_.get());
    in_batch_ = 0;
    batch_size_ = batch ? batch->num_rows() : 0;
    if (!batch) return;
    unpack_next_batch();
    for (const auto& values : batch->columns()) {
      if (batch_.emplace_back(values).is_utf8() || std::exchange(warned_, true)) continue;
      source_.warn(R"(broken bytes, read as U+FFFD: in column "{}", first in rows {} to {})",
                   columns_[batch_.size() - 1], given_ + 1, given_ + batch_size_);
    }
  }

  Source source_;
  arrow::CappedMemoryPool memory_{arrow::system_memory_pool(), kMaxParquetBatchBytes};
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::future<arrow::Result<std::shared_ptr<arrow::RecordBatch>>> next_batch_;
  std::vector<Column> batch_;
  int64_t batch_size_ = 0;
  int64_t in_batch_ = 0;
  int64_t given_ = 0;
  bool warned_ = false;
};

}  // namespace

Table open_parquet(const Source& source) {
  return std::make_unique<ParquetReader>(source);
}

}  // namespace sentio::tables
