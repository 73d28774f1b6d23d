#include "data_util/table/read/parquet_column.h"

#include <algorithm>

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <parquet/exception.h>

#include "data_util/table/durations.h"
#include "data_util/table/limits.h"
#include "data_util/table/read/encoding.h"
#include "data_util/table/values.h"
#include "data_util/text/words.h"

namespace sentio::tables {
namespace {

using enum Cell::Kind;

Cell::Kind kind_of(arrow::Type::type type) {
  if (arrow::is_numeric(type) || arrow::is_decimal(type)) return kNumber;
  if (type == arrow::Type::DURATION) return kDuration;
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

std::string in_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) {
    text += kDigits[byte / 16];
    text += kDigits[byte % 16];
  }
  return text;
}

std::string as_uuid(std::string_view bytes) {
  auto text = in_hex(bytes);
  for (const size_t at : {8, 13, 18, 23}) text.insert(at, 1, '-');
  return text;
}

int64_t ticks_per_second(const arrow::DataType& duration) {
  switch (static_cast<const arrow::DurationType&>(duration).unit()) {
    case arrow::TimeUnit::SECOND:
      return 1;
    case arrow::TimeUnit::MILLI:
      return 1'000;
    case arrow::TimeUnit::MICRO:
      return 1'000'000;
    default:
      return 1'000'000'000;
  }
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): values nest, up to kMaxNesting
ParquetColumn::ParquetColumn(std::shared_ptr<arrow::Array> values, size_t depth) : values_(std::move(values)) {
  if (depth > kMaxNesting) throw parquet::ParquetException("its values are nested too deeply");
  if (values_->type_id() == arrow::Type::EXTENSION) {
    const auto& extension = as<arrow::ExtensionArray>();
    if (extension.extension_type()->extension_name() == "arrow.uuid") conversion_ = Conversion::kUuid;
    values_ = extension.storage();
  }
  if (values_->type_id() == arrow::Type::DICTIONARY) cast(as<arrow::DictionaryArray>().dictionary()->type());
  kind_ = kind_of(values_->type_id());
  if (values_->type_id() == arrow::Type::STRUCT) {
    for (const auto& field : as<arrow::StructArray>().fields()) children_.emplace_back(field, depth + 1);
  } else if (kind_ == kJson) {
    if (values_->type_id() != arrow::Type::MAP) cast(arrow::list(values_->type()->field(0)));
    children_.emplace_back(as<arrow::ListArray>().values(), depth + 1);
  } else if (conversion_ != Conversion::kUuid) {
    prepare_scalars();
  }
}

void ParquetColumn::cast(const std::shared_ptr<arrow::DataType>& type) {
  if (values_->type()->Equals(type)) return;
  auto options = arrow::compute::CastOptions::Safe();
  options.allow_invalid_utf8 = true;
  PARQUET_ASSIGN_OR_THROW(values_, arrow::compute::Cast(*values_, type, options));
}

// Arrow casts most types to text. Bytes may be text, since old writers do not mark their strings.
void ParquetColumn::prepare_scalars() {
  const auto type = values_->type_id();
  if (type == arrow::Type::DURATION) {
    conversion_ = Conversion::kDuration;
    return;
  }
  if (type == arrow::Type::FIXED_SIZE_BINARY) {
    conversion_ = Conversion::kHex;
    return;
  }
  if (arrow::is_binary(type) || type == arrow::Type::BINARY_VIEW) conversion_ = Conversion::kTextOrHex;
  cast(arrow::utf8());
  is_utf8_ = values_->ValidateFull().ok();
}

void ParquetColumn::read(int64_t row, Cell& cell) const {
  const bool is_short_list =
      values_->type_id() == arrow::Type::LIST && values_->IsValid(row) && as<arrow::ListArray>().value_length(row) <= 1;
  if (!is_short_list) {
    read_value(row, cell);
  } else if (as<arrow::ListArray>().value_length(row) == 0) {
    cell = {"", kNull};
  } else {
    children_[0].read_value(as<arrow::ListArray>().value_offset(row), cell);
  }
}

void ParquetColumn::read_value(int64_t row, Cell& cell) const {
  cell.kind = kind_;
  cell.text.clear();
  if (values_->IsNull(row)) {
    cell.kind = kNull;
  } else if (kind_ == kJson) {
    read_nested(row, cell.text);
  } else {
    read_scalar(row, cell);
  }
}

void ParquetColumn::read_scalar(int64_t row, Cell& cell) const {
  switch (conversion_) {
    case Conversion::kAsCast:
      cell.text += as<arrow::StringArray>().GetView(row);
      if (!is_utf8_) cell.text = valid_utf8(cell.text);
      if (kind_ == kDate) drop_trailing_zeros(cell.text);
      if (kind_ == kNumber && cell.text == "nan") cell = {"", kNull};
      break;
    case Conversion::kTextOrHex:
      cell.text += as<arrow::StringArray>().GetView(row);
      if (!is_utf8_ && !is_utf8(cell.text)) cell.text = "0x" + in_hex(cell.text);
      break;
    case Conversion::kHex:
      cell.text = "0x" + in_hex(as<arrow::FixedSizeBinaryArray>().GetView(row));
      break;
    case Conversion::kUuid:
      cell.text = as_uuid(as<arrow::FixedSizeBinaryArray>().GetView(row));
      break;
    case Conversion::kDuration:
      cell.text = format_duration(as<arrow::DurationArray>().Value(row), ticks_per_second(*values_->type()));
      break;
  }
}

void ParquetColumn::read_nested(int64_t row, std::string& json) const {
  const bool is_object = values_->type_id() == arrow::Type::STRUCT;
  const int64_t count = is_object ? std::ssize(children_) : as<arrow::ListArray>().value_length(row);
  json += is_object ? '{' : '[';
  Cell cell;
  for (int64_t i = 0; i < count && json.size() <= kMaxCellBytes; ++i) {
    if (i > 0) json += ',';
    if (is_object) {
      append_json_string(json, valid_utf8(values_->type()->field(i)->name()));
      json += ':';
      children_[i].read_value(row, cell);
    } else {
      children_[0].read_value(as<arrow::ListArray>().value_offset(row) + i, cell);
    }
    append_json_value(json, cell);
  }
  json += is_object ? '}' : ']';
}
// NOLINTEND(misc-no-recursion)

std::shared_ptr<arrow::RecordBatch> flatten_structs(std::shared_ptr<arrow::RecordBatch> batch) {
  const auto is_struct = [](const auto& field) { return field->type()->id() == arrow::Type::STRUCT; };
  for (size_t depth = 0; std::ranges::any_of(batch->schema()->fields(), is_struct); ++depth) {
    if (depth > kMaxNesting) throw parquet::ParquetException("its values are nested too deeply");
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (int i = 0; i < batch->num_columns(); ++i) {
      const auto& field = batch->schema()->field(i);
      const auto column = batch->column(i);
      arrow::ArrayVector parts{column};
      if (is_struct(field)) {
        PARQUET_ASSIGN_OR_THROW(parts, static_cast<const arrow::StructArray&>(*column).Flatten());
      }
      std::ranges::copy(field->Flatten(), std::back_inserter(fields));
      std::ranges::copy(parts, std::back_inserter(arrays));
    }
    batch = arrow::RecordBatch::Make(arrow::schema(fields), batch->num_rows(), arrays);
  }
  return batch;
}

}  // namespace sentio::tables
