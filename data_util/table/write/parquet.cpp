#include <array>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <fmt/format.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include "data_util/io/files.h"
#include "data_util/table/durations.h"
#include "data_util/table/limits.h"
#include "data_util/table/temporary_file.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"

namespace sentio::tables {
namespace {

using Type = std::shared_ptr<arrow::DataType>;

// Finds the narrowest type that holds every value of a column exactly.
class TypeFinder {
 public:
  void add(const Cell& cell) {
    if (cell.text.empty()) return;
    is_blank_ = false;
    std::erase_if(candidates_, [&](const Type& type) { return !holds(type, cell); });
  }

  Type type() const { return is_blank_ || candidates_.empty() ? arrow::utf8() : candidates_[0]; }

 private:
  static bool holds(const Type& type, const Cell& cell) {
    using enum Cell::Kind;
    if (type->id() == arrow::Type::BOOL) return cell.kind == kBoolean;
    if (type->id() == arrow::Type::DOUBLE) return cell.is_number() && fits_double(cell.text);
    if (type->id() == arrow::Type::DURATION) return cell.kind == kDuration && microseconds_of_duration(cell.text);
    if (cell.kind != (type->id() == arrow::Type::INT64 ? kNumber : kDate)) return false;
    // Parse() takes a time with a zone or without for either kind of timestamp.
    const bool has_zone = cell.kind == kDate && cell.text.find_first_of("Z+-", 10) != std::string::npos;
    const auto* timestamp = dynamic_cast<const arrow::TimestampType*>(type.get());
    return has_zone == (timestamp != nullptr && !timestamp->timezone().empty()) &&
           arrow::Scalar::Parse(type, cell.text).ok();
  }

  std::vector<Type> candidates_{arrow::int64(),
                                arrow::float64(),
                                arrow::boolean(),
                                arrow::duration(arrow::TimeUnit::MICRO),
                                arrow::date32(),
                                arrow::timestamp(arrow::TimeUnit::MICRO),
                                arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")};
  bool is_blank_ = true;
};

// Arrow parses no durations, so they come as counts of microseconds.
std::shared_ptr<arrow::Array> parse_as(const Type& type, std::shared_ptr<arrow::Array> values) {
  if (type->id() == arrow::Type::DURATION) {
    PARQUET_ASSIGN_OR_THROW(values, arrow::compute::Cast(*values, arrow::int64()));
  }
  PARQUET_ASSIGN_OR_THROW(values, arrow::compute::Cast(*values, type));
  return values;
}

// The last row can change a column's type, so the rows wait in a temporary file until commit().
class ParquetWriter : public TableWriter {
 public:
  ParquetWriter(const Path& path, const ColumnNames& columns)
      : TableWriter(path), name_(path.string()), columns_(columns), types_(columns.size()) {}

  void write(const Row& row) override {
    for (size_t i = 0; i < columns_.size(); ++i) {
      const auto& cell = row.cells.at(i);
      types_[i].add(cell);
      const std::array size{cell.kind == Cell::Kind::kNull ? kNullSize : std::ssize(cell.text)};
      cells_.write(bytes_of(size));
      if (size[0] > 0) cells_.write(cell.text);
    }
    ++rows_left_;
  }

  void commit() override {
    try {
      write_file();
    } catch (const parquet::ParquetException& error) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", name_, error.what()));
    }
    file().commit();
  }

 private:
  static constexpr int64_t kNullSize = -1;

  void write_file() {
    arrow::FieldVector fields;
    for (size_t i = 0; i < columns_.size(); ++i) fields.push_back(arrow::field(columns_[i], types_[i].type()));
    const auto schema = arrow::schema(fields);
    const auto options = parquet::WriterProperties::Builder().compression(parquet::Compression::SNAPPY)->build();
    // Parquet has no durations; only Arrow's own schema tells them from whole numbers.
    const auto arrow_options = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    PARQUET_ASSIGN_OR_THROW(const auto stream, arrow::io::FileOutputStream::Open(file().temporary_path()));
    PARQUET_ASSIGN_OR_THROW(const auto writer, parquet::arrow::FileWriter::Open(*schema, arrow::default_memory_pool(),
                                                                                stream, options, arrow_options));
    cells_.rewind();
    while (rows_left_ > 0) {
      PARQUET_THROW_NOT_OK(writer->NewBufferedRowGroup());
      PARQUET_THROW_NOT_OK(writer->WriteRecordBatch(*read_group(schema)));
    }
    PARQUET_THROW_NOT_OK(writer->Close());
    PARQUET_THROW_NOT_OK(stream->Close());
  }

  std::shared_ptr<arrow::RecordBatch> read_group(const std::shared_ptr<arrow::Schema>& schema) {
    std::vector<arrow::StringBuilder> texts(columns_.size());
    std::string text;
    int64_t rows = 0;
    size_t bytes = 0;
    while (rows_left_ > 0 && bytes < 16 * kMebibyte) {
      for (size_t i = 0; i < texts.size(); ++i) {
        int64_t size = 0;
        cells_.read(&size, sizeof size);
        text.resize(std::max<int64_t>(size, 0));
        cells_.read(text.data(), text.size());
        const bool is_null = size == kNullSize || (size == 0 && schema->field(i)->type()->id() != arrow::Type::STRING);
        if (!is_null && schema->field(i)->type()->id() == arrow::Type::DURATION) {
          text = std::to_string(microseconds_of_duration(text).value_or(0));
        }
        if (is_null) {
          PARQUET_THROW_NOT_OK(texts[i].AppendNull());
        } else {
          PARQUET_THROW_NOT_OK(texts[i].Append(text));
        }
        bytes += sizeof size + text.size();
      }
      --rows_left_;
      ++rows;
    }
    arrow::ArrayVector arrays(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      PARQUET_THROW_NOT_OK(texts[i].Finish(&arrays[i]));
      arrays[i] = parse_as(schema->field(i)->type(), arrays[i]);
    }
    return arrow::RecordBatch::Make(schema, rows, arrays);
  }

  std::string name_;
  ColumnNames columns_;
  std::vector<TypeFinder> types_;
  TemporaryFile cells_;  // each as its size and its text
  int64_t rows_left_ = 0;
};

}  // namespace

Writer create_parquet(const Path& path, const ColumnNames& columns) {
  return std::make_unique<ParquetWriter>(path, columns);
}

}  // namespace sentio::tables
