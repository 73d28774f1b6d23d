#include <algorithm>
#include <future>
#include <set>

#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include "data_util/table/limits.h"
#include "data_util/table/read/encoding.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/parquet_column.h"

namespace sentio::tables {
namespace {

class ParquetReader : public FixedColumns {
 public:
  explicit ParquetReader(Source source) : source_(std::move(source)) {
    guarded([&] { open(); });
  }

  bool next(Row& row) override {
    while (row_in_batch_ == batch_size_) {
      if (!next_batch_.valid()) return false;
      guarded([&] { read_batch(); });
    }
    ++rows_read_;
    row.line = rows_read_;
    row.cells.resize(batch_.size());
    for (size_t i = 0; i < batch_.size(); ++i) batch_[i].read(row_in_batch_, row.cells[i]);
    ++row_in_batch_;
    source_.check(row);
    return true;
  }

 private:
  template <typename Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (const parquet::ParquetException& error) {
      if (std::string_view(error.what()).contains("cap exceeded")) {
        source_.fail_at(rows_read_ + 1, "the rows from here unpack to over the limit of {} MiB; shorten their cells",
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
    batches.set_arrow_extensions_enabled(true);  // tells a UUID from other bytes

    parquet::arrow::FileReaderBuilder builder;
    PARQUET_THROW_NOT_OK(builder.OpenFile(source_.rereadable_path(), /*memory_map=*/false, pages));
    batches.set_batch_size(rows_in_batch(*builder.raw_reader()->metadata()));
    PARQUET_ASSIGN_OR_THROW(file_, builder.memory_pool(&memory_)->properties(batches)->Build());
    PARQUET_ASSIGN_OR_THROW(batches_, file_->GetRecordBatchReader());
    PARQUET_ASSIGN_OR_THROW(const auto no_rows, arrow::RecordBatch::MakeEmpty(batches_->schema()));
    const auto names = flatten_structs(no_rows)->schema()->field_names();
    for (const auto& name : names) columns_.push_back(valid_utf8(name));
    prefetch_batch();
  }

  // On another thread, since decoding takes as long as all the rest.
  void prefetch_batch() {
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
    row_in_batch_ = 0;
    batch_size_ = batch ? batch->num_rows() : 0;
    if (!batch) return;
    prefetch_batch();
    const auto flat = flatten_structs(batch);
    for (const auto& values : flat->columns()) {
      batch_.emplace_back(values);
      warn_of_invalid_utf8(batch_.size() - 1);
    }
  }

  void warn_of_invalid_utf8(size_t index) {
    const ParquetColumn& column = batch_[index];
    if ((!column.has_broken_text() && !column.has_raw_bytes()) || warned_columns_.contains(index)) return;
    warned_columns_.insert(index);
    const auto* what = column.has_raw_bytes() ? "bytes that are not text, read in hex" : "broken bytes, read as U+FFFD";
    source_.warn(R"({}: in column "{}", first in rows {} to {})", what, columns_[index], rows_read_ + 1,
                 rows_read_ + batch_size_);
  }

  Source source_;
  arrow::CappedMemoryPool memory_{arrow::system_memory_pool(), kMaxParquetBatchBytes};
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::future<arrow::Result<std::shared_ptr<arrow::RecordBatch>>> next_batch_;
  std::vector<ParquetColumn> batch_;
  int64_t batch_size_ = 0;
  int64_t row_in_batch_ = 0;
  int64_t rows_read_ = 0;
  std::set<size_t> warned_columns_;
};

}  // namespace

Table open_parquet(const Source& source) {
  return std::make_unique<ParquetReader>(source);
}

}  // namespace sentio::tables
