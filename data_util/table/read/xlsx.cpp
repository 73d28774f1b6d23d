#include <algorithm>
#include <deque>

#include "data_util/table/excel_values.h"
#include "data_util/table/limits.h"
#include "data_util/table/read/workbook.h"
#include "data_util/table/read/xlsx_book.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

int64_t line_of_address(std::string_view address) {
  const size_t digits = std::min(address.find_first_of("0123456789"), address.size());
  return static_cast<int64_t>(std::min(parse_index(address.substr(digits)), kMaxSheetRows));
}

// A sheet is <row r="1"><c r="A1" t="s" s="0"><v>0</v></c>...</row>..., and any attribute may be missing.
class XlsxRows : public SheetRows {
 public:
  XlsxRows(std::shared_ptr<const XlsxBook> book, const std::string& part)
      : book_(std::move(book)),
        part_(part),
        xml_(book_->archive(), part,
             {[this](const XmlTag& tag) { open(tag); }, [this](std::string_view tag) { close(tag); },
              [this](std::string_view text) { add(text); }}) {}

  bool next(Row& row) override {
    while (ready_.empty()) {
      if (!xml_.parse_more()) return false;
    }
    row = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

  size_t claimed_width() const override { return claimed_width_; }

  // They are listed after the rows.
  std::vector<MergedRange> merged_ranges() const override {
    std::vector<MergedRange> ranges;
    const auto add_range = [&](const XmlTag& tag) {
      if (tag.name != "mergeCell") return;
      const auto first = tag["ref"];
      const auto last = first.substr(first.find(':') + 1);
      const MergedRange range{line_of_address(first), line_of_address(last),
                              column_of_address(first.substr(0, first.find(':')))};
      if (range.last_line > range.first_line) ranges.push_back(range);
      if (ranges.size() > kMaxMergedRanges) {
        source().fail("it is over the limit of {} merged ranges; save it as CSV", kMaxMergedRanges);
      }
    };
    XmlPart(book_->archive(), part_, {add_range}).parse_from("mergeCells", "worksheet");
    return ranges;
  }

 private:
  const Source& source() const { return book_->archive().source(); }

  void open(const XmlTag& tag) {
    text_.open(tag.name);
    if (tag.name == "c") {
      if (const auto address = tag["r"]; !address.empty()) column_ = column_of_address(address);
      type_ = tag["t"];
      style_ = parse_index(tag["s"]);
      has_formula_ = false;
    } else if (tag.name == "row") {
      const size_t line = parse_index(tag["r"], row_.line + 1);
      if (line == 0 || line > kMaxSheetRows) book_->archive().fail_as_damaged("it has more rows than Excel can hold");
      row_ = {{}, static_cast<int64_t>(line)};
      column_ = 0;
      row_bytes_ = 0;
      has_lost_value_ = false;
    } else if (tag.name == "f") {
      has_formula_ = true;
    } else if (tag.name == "col") {
      if (is_true(tag["hidden"])) hide_columns(parse_index(tag["min"], 1) - 1, parse_index(tag["max"], 1) - 1);
    } else if (tag.name == "dimension") {
      claimed_width_ = column_of_address(tag["ref"].substr(tag["ref"].find(':') + 1)) + 1;
    }
  }

  void add(std::string_view text) {
    text_.add(text);
    source().check_cell(row_.line, text_.size());
  }

  void close(std::string_view tag) {
    text_.close(tag);
    if (tag == "c") {
      close_cell();
    } else if (tag == "row" && (has_lost_value_ || !is_blank(row_))) {
      ready_.push_back({std::move(row_.cells), row_.line});
      row_.cells.clear();
    }
  }

  void close_cell() {
    auto cell = book_->cell(type_, style_, text_.take());
    const size_t column = column_;
    ++column_;
    const bool is_error = type_ == "e";
    const bool is_unsaved = has_formula_ && cell.text.empty() && type_ != "str";  // a result may be the empty text
    if (is_error || is_unsaved) {
      if (is_error) {
        errors_.add(row_.line);
      } else {
        unsaved_.add(row_.line);
      }
      has_lost_value_ = true;
      cell = {"", Cell::Kind::kNull};
    } else if (cell.text.empty()) {
      return;
    }
    row_bytes_ += cell.text.size();
    source().check_row(row_.line, column + 1, row_bytes_);
    if (column >= row_.cells.size()) row_.cells.resize(column + 1, {"", Cell::Kind::kNull});
    row_.cells[column] = std::move(cell);
  }

  std::shared_ptr<const XlsxBook> book_;
  std::string part_;
  XmlPart xml_;
  std::deque<Row> ready_;
  size_t claimed_width_ = 0;
  Row row_;
  size_t row_bytes_ = 0;
  size_t column_ = 0;
  std::string type_;
  size_t style_ = 0;
  bool has_formula_ = false;
  bool has_lost_value_ = false;  // an error or an unsaved formula is in the row
  CellText text_;
};

}  // namespace

Table open_xlsx(const Source& source, const InputConfig& config) {
  const auto book = std::make_shared<const XlsxBook>(source);
  std::vector<Sheet> sheets;
  for (const auto& sheet : book->sheets()) {
    sheets.push_back({sheet.name, sheet.is_hidden, [&] { return std::make_unique<XlsxRows>(book, sheet.part); }});
  }
  return open_workbook(source, sheets, config);
}

}  // namespace sentio::tables
