#include <algorithm>

#include <fcntl.h>
#include <zip.h>

#include "data_util/io/files.h"
#include "data_util/table/durations.h"
#include "data_util/table/excel_values.h"
#include "data_util/table/limits.h"
#include "data_util/table/temporary_file.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"
#include "data_util/table/write/xlsx_parts.h"
#include "getConfig/input_error.h"

namespace sentio::tables {
namespace {

constexpr size_t kMaxCellCharacters = 32'767;

// Excel counts in UTF-16, where a character of four bytes takes two units.
size_t utf16_length(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; }) +
         std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0xF0; });
}

int date_style(std::string_view date) {
  if (!date.contains(':')) return xlsx::kDateStyle;
  return date.contains('-') ? xlsx::kDateAndTimeStyle : xlsx::kTimeStyle;
}

int number_style(const Cell& cell) {
  if (cell.kind == Cell::Kind::kPercentage) {
    return xlsx::kPercentageStyle + std::min<int>(cell.decimals, xlsx::kMostPercentageDecimals);
  }
  // The default style would show 12 digits or more as 1.2E+11.
  const bool is_long_whole = cell.text.size() > 11 && cell.text.find_first_of(".eE") == std::string::npos;
  return is_long_whole ? xlsx::kWholeNumberStyle : 0;
}

// The days that a date or a duration is held as. Excel shows no duration below zero, or finer than a millisecond.
std::optional<double> days_of(const Cell& cell) {
  constexpr double kMicrosecondsInDay = 86'400e6;
  if (cell.kind == Cell::Kind::kDate) return serial_of_date(cell.text);
  if (cell.kind != Cell::Kind::kDuration) return std::nullopt;
  const auto microseconds = microseconds_of_duration(cell.text);
  if (!microseconds || *microseconds < 0 || *microseconds % 1000 != 0) return std::nullopt;
  return static_cast<double>(*microseconds) / kMicrosecondsInDay;
}

// libzip pulls its input, so the sheet waits in a temporary file until commit().
class XlsxWriter final : public TableWriter {
 public:
  XlsxWriter(const Path& path, const ColumnNames& columns)
      : TableWriter(path), name_(path.string()), header_(header_row(columns)) {
    if (columns.size() > kMaxColumns) refuse(fmt::format("a sheet holds at most {} columns", kMaxColumns));
    write_start();
  }

  void write(const Row& row) override {
    if (rows_ == 0) write_header(row);
    write_row(row);
  }

  void commit() override {
    if (rows_ == 0) write_header({});
    sheet_.write(xlsx::kSheetEnd);
    sheet_.rewind();
    write_start();  // again, now that the size is known
    const auto sheet = sheet_.rewind();
    zip(path_of(sheet.get()));
    file().commit();
  }

 private:
  // It waits for the first row, whose cells tell which columns are hidden.
  void write_header(const Row& first) {
    std::string hidden;
    for (size_t i = 0; i < first.cells.size(); ++i) {
      if (first.cells[i].is_hidden) hidden += fmt::format(R"(<col min="{0}" max="{0}" width="20" hidden="1"/>)", i + 1);
    }
    if (!hidden.empty()) sheet_.write("<cols>" + hidden + "</cols>");
    sheet_.write("<sheetData>");
    write_row(header_);
  }

  void write_row(const Row& row) {
    ++rows_;
    if (rows_ > kMaxSheetRows) refuse(fmt::format("a sheet holds at most {} rows", kMaxSheetRows));
    xml_ = fmt::format(R"(<row r="{}">)", rows_);
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].text.empty()) continue;
      fmt::format_to(std::back_inserter(xml_), R"(<c r="{}{}")", column_letters(i), rows_);
      append_value(row.cells[i], row.line);
      xml_ += "</c>";
    }
    xml_ += "</row>";
    sheet_.write(xml_);
  }

  [[noreturn]] void refuse(std::string_view limit) const {
    throw InputError("{}: {}; write .csv, .jsonl or .parquet instead", name_, limit);
  }

  void write_start() {
    sheet_.write(
        fmt::format(xlsx::kSheetStart, fmt::format(R"({}{}")", column_letters(header_.cells.size() - 1), rows_)));
  }

  // An inline string is never run as a formula. Numbers and dates that Excel cannot hold become one too.
  void append_value(const Cell& cell, int64_t line) {
    using enum Cell::Kind;
    const auto xml = std::back_inserter(xml_);
    if (cell.is_number() && fits_double(cell.text)) {
      fmt::format_to(xml, R"( s="{}"><v>{}</v>)", number_style(cell), cell.text);
    } else if (cell.kind == kBoolean) {
      fmt::format_to(xml, R"( t="b"><v>{:d}</v>)", cell.text == "true");
    } else if (const auto days = days_of(cell)) {
      fmt::format_to(xml, R"( s="{}"><v>{}</v>)", cell.kind == kDate ? date_style(cell.text) : xlsx::kDurationStyle,
                     *days);
    } else {
      if (cell.text.size() > kMaxCellCharacters && utf16_length(cell.text) > kMaxCellCharacters) {
        refuse(
            fmt::format("a cell holds at most {} characters, and one from line {} has more", kMaxCellCharacters, line));
      }
      xml_ += R"( t="inlineStr"><is><t xml:space="preserve">)";
      append_escaped_xml(xml_, cell.text);
      xml_ += "</t></is>";
    }
  }

  void zip(const std::string& sheet_path) {
    const char* path = file().temporary_path().c_str();
    std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(path, ZIP_TRUNCATE, nullptr), zip_discard);
    const auto check = [&](bool succeeded) {
      if (succeeded) return;
      throw std::runtime_error(
          fmt::format("cannot write {}: {}", name_, archive ? zip_strerror(archive.get()) : "I/O error"));
    };
    const auto add = [&](const char* part, zip_source_t* bytes) {
      constexpr int kFastLevel = 2;
      const auto index = zip_file_add(archive.get(), part, bytes, 0);
      check(index >= 0);
      check(zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kFastLevel) == 0);
    };
    check(archive != nullptr);
    for (const auto& [part, xml] : xlsx::kFixedParts) {
      add(part, zip_source_buffer(archive.get(), xml.data(), xml.size(), 0));
    }
    add(xlsx::kSheetPart, zip_source_file(archive.get(), sheet_path.c_str(), 0, ZIP_LENGTH_TO_END));
    check(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
    // libzip put a new file in the place of the one that AtomicFile will sync.
    const int descriptor = ::open(path, O_RDONLY | O_CLOEXEC);
    const bool synced = ::fsync(descriptor) == 0;
    ::close(descriptor);
    check(synced);
  }

  std::string name_;
  TemporaryFile sheet_;
  Row header_;
  size_t rows_ = 0;
  std::string xml_;
};

}  // namespace

Writer create_xlsx(const Path& path, const ColumnNames& columns) {
  return std::make_unique<XlsxWriter>(path, columns);
}

}  // namespace sentio::tables
