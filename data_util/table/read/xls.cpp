#include <algorithm>
#include <bit>

#include "data_util/table/read/workbook.h"
#include "data_util/table/read/xls_book.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

// A number in four bytes: a whole one or the top of a double, which may be in hundredths.
double value_of_rk(uint32_t rk) {
  const bool is_whole = (rk & 2) != 0;
  const double value = is_whole ? static_cast<int32_t>(rk) >> 2 : std::bit_cast<double>(uint64_t{rk & ~3U} << 32);
  return (rk & 1) != 0 ? value / 100 : value;
}

// The cells of a sheet may come in any order, so all are read at once.
class XlsRows : public SheetRows {
 public:
  XlsRows(std::shared_ptr<const XlsBook> book, size_t offset)
      : book_(std::move(book)), records_(book_->source, book_->stream, offset) {
    const XlsRecord first = records_.next();
    if (first != XlsRecord::kBof) fail_as_damaged_xls(book_->source);
    for (int depth = 1; depth > 0;) {  // an embedded chart has its own BOF and EOF
      const XlsRecord type = records_.next();
      if (type == XlsRecord::kBof) ++depth;
      if (type == XlsRecord::kEof) --depth;
      if (depth == 1) read_record(type);
    }
    if (!std::ranges::is_sorted(entries_, {}, &Entry::row)) std::ranges::stable_sort(entries_, {}, &Entry::row);
  }

  bool next(Row& row) override {
    while (next_entry_ < entries_.size()) {
      const bool has_value = read_row(row);
      if (has_value) return true;
    }
    return false;
  }

  size_t claimed_width() const override { return width_; }
  std::vector<MergedRange> merged_ranges() const override { return merged_; }

 private:
  enum class Type : uint8_t { kNumber, kBoolean, kSharedText, kInlineText, kError, kUnsaved };

  struct Entry {
    uint16_t row = 0;
    uint16_t column = 0;
    uint16_t style = 0;
    Type type = Type::kNumber;
    double value = 0;  // or the index of a text
  };

  void read_record(XlsRecord type) {
    switch (type) {
      case XlsRecord::kLabelSst:
        start_cell(Type::kSharedText);
        entries_.back().value = records_.read<uint32_t>();
        break;
      case XlsRecord::kLabel:
      case XlsRecord::kRString:
        start_cell(Type::kInlineText);
        read_inline_text();
        break;
      case XlsRecord::kNumber:
        start_cell(Type::kNumber);
        entries_.back().value = records_.read<double>();
        break;
      case XlsRecord::kRk:
      case XlsRecord::kMulRk:
        read_rk_numbers();
        break;
      case XlsRecord::kBoolErr:
        read_boolean_or_error();
        break;
      case XlsRecord::kFormula:
        read_formula();
        break;
      case XlsRecord::kString:  // the result of the formula before it
        if (!entries_.empty() && entries_.back().type == Type::kUnsaved) read_inline_text();
        break;
      case XlsRecord::kMergeCells:
        read_merged_ranges();
        break;
      case XlsRecord::kColInfo:
        read_column_info();
        break;
      default:
        break;
    }
  }

  void add(const Entry& entry) {
    constexpr size_t kMaxXlsColumns = 256;
    if (entry.column >= kMaxXlsColumns) fail_as_damaged_xls(book_->source);
    width_ = std::max<size_t>(width_, entry.column + 1);
    entries_.push_back(entry);
  }

  void start_cell(Type type) {
    const auto row = records_.read<uint16_t>();
    const auto column = records_.read<uint16_t>();
    const auto style = records_.read<uint16_t>();
    add({row, column, style, type});
  }

  void read_inline_text() {
    entries_.back().type = Type::kInlineText;
    entries_.back().value = static_cast<double>(texts_.size());
    const auto length = records_.read<uint16_t>();
    texts_.push_back(records_.read_text(length, book_->code_page));
  }

  void read_boolean_or_error() {
    start_cell(Type::kBoolean);
    entries_.back().value = records_.read<uint8_t>();
    const bool is_error = records_.read<uint8_t>() != 0;
    if (is_error) entries_.back().type = Type::kError;
  }

  // One number, or those of neighbouring cells.
  void read_rk_numbers() {
    constexpr size_t kNumberBytes = 6;
    const auto row = records_.read<uint16_t>();
    for (auto column = records_.read<uint16_t>(); records_.rest().size() >= kNumberBytes; ++column) {
      const auto style = records_.read<uint16_t>();
      const auto rk = records_.read<uint32_t>();
      add({row, column, style, Type::kNumber, value_of_rk(rk)});
    }
  }

  // The saved result is a double, unless it ends with 0xFFFF: then its first byte is a type, and its third a value.
  void read_formula() {
    constexpr uint8_t kBooleanResult = 1;
    constexpr uint8_t kErrorResult = 2;
    start_cell(Type::kNumber);
    Entry& entry = entries_.back();
    const auto result = records_.read<uint64_t>();
    const auto result_type = static_cast<uint8_t>(result);
    if (result >> 48 != 0xFFFF) {
      entry.value = std::bit_cast<double>(result);
    } else if (result_type == kBooleanResult) {
      entry.type = Type::kBoolean;
      entry.value = static_cast<uint8_t>(result >> 16);
    } else {
      entry.type = result_type == kErrorResult ? Type::kError : Type::kUnsaved;
    }
  }

  void read_merged_ranges() {
    for (auto count = records_.read<uint16_t>(); count > 0; --count) {
      const int64_t first_row = records_.read<uint16_t>();
      const int64_t last_row = records_.read<uint16_t>();
      const auto first_column = records_.read<uint16_t>();
      records_.skip(2);  // the last column
      if (last_row > first_row) merged_.push_back({first_row + 1, last_row + 1, first_column});
    }
  }

  void read_column_info() {
    const auto first = records_.read<uint16_t>();
    const auto last = records_.read<uint16_t>();
    records_.skip(4);  // the width and the style
    const bool is_hidden = (records_.read<uint8_t>() & 1) != 0;
    if (is_hidden) hide_columns(first, last);
  }

  Cell cell_of(const Entry& entry) {
    switch (entry.type) {
      case Type::kNumber:
        return book_->formats.cell(entry.value, entry.style);
      case Type::kBoolean:
        return {entry.value != 0 ? "true" : "false", Cell::Kind::kBoolean};
      case Type::kInlineText:
        return {texts_[static_cast<size_t>(entry.value)]};
      case Type::kSharedText:
        if (entry.value >= static_cast<double>(book_->strings.size())) fail_as_damaged_xls(book_->source);
        return {book_->strings[static_cast<size_t>(entry.value)]};
      case Type::kError:
        errors_.add(entry.row + 1);
        break;
      case Type::kUnsaved:
        unsaved_.add(entry.row + 1);
        break;
    }
    return {"", Cell::Kind::kNull};
  }

  // Returns whether the row shows anything.
  bool read_row(Row& row) {
    const uint16_t index = entries_[next_entry_].row;
    row.line = index + 1;
    row.cells.clear();
    size_t used_columns = 0;
    for (; next_entry_ < entries_.size() && entries_[next_entry_].row == index; ++next_entry_) {
      const Entry& entry = entries_[next_entry_];
      if (entry.column >= row.cells.size()) row.cells.resize(entry.column + 1, {"", Cell::Kind::kNull});
      row.cells[entry.column] = cell_of(entry);
      const bool is_used = entry.type == Type::kError || !is_blank(row.cells[entry.column]);
      if (is_used) used_columns = std::max<size_t>(used_columns, entry.column + 1);
    }
    row.cells.resize(used_columns);
    book_->source.check(row);
    return used_columns > 0;
  }

  std::shared_ptr<const XlsBook> book_;
  XlsRecords records_;
  std::vector<Entry> entries_;
  std::vector<std::string> texts_;
  std::vector<MergedRange> merged_;
  size_t width_ = 0;
  size_t next_entry_ = 0;
};

}  // namespace

Table open_xls(const Source& source, const InputConfig& config) {
  const auto book = std::make_shared<const XlsBook>(read_xls_book(source));
  std::vector<Sheet> sheets;
  for (const auto& sheet : book->sheets) {
    sheets.push_back({sheet.name, sheet.is_hidden, [&] { return std::make_unique<XlsRows>(book, sheet.offset); }});
  }
  return open_workbook(source, sheets, config);
}

}  // namespace sentio::tables
