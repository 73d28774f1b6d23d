#include <deque>

#include "data_util/table/excel_values.h"
#include "data_util/table/read/workbook.h"
#include "data_util/table/read/xlsx_book.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

// A sheet is <row r="1"><c r="A1" t="s" s="0"><v>0</v></c>...</row>..., and any attribute may be missing.
class XlsxRows : public SheetRows {
 public:
  XlsxRows(std::shared_ptr<const XlsxBook> book, const std::string& part)
      : book_(std::move(book)),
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

 private:
  const Source& source() const { return book_->archive().source(); }

  void open(const XmlTag& tag) {
    text_.open(tag.name);
    if (tag.name == "c") {
      if (const auto address = tag["r"]; !address.empty()) column_ = column_of_address(address);
      type_ = tag["t"];
      style_ = parse_index(tag["s"]);
    } else if (tag.name == "row") {
      const size_t line = parse_index(tag["r"], row_.line + 1);
      if (line == 0 || line > kMaxSheetRows) book_->archive().fail_as_damaged("it has more rows than Excel can hold");
      row_ = {{}, static_cast<int64_t>(line)};
      column_ = row_bytes_ = 0;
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
    if (tag == "row" && !is_blank(row_)) ready_.push_back({std::exchange(row_.cells, {}), row_.line});
    if (tag != "c") return;
    auto cell = book_->cell(type_, style_, text_.take());
    const size_t column = column_++;
    if (cell.text.empty()) return;
    source().check_row(row_.line, column + 1, row_bytes_ += cell.text.size());
    if (column >= row_.cells.size()) row_.cells.resize(column + 1, {"", Cell::Kind::kNull});
    row_.cells[column] = std::move(cell);
  }

  std::shared_ptr<const XlsxBook> book_;
  XmlPart xml_;
  std::deque<Row> ready_;
  size_t claimed_width_ = 0;
  Row row_;
  size_t row_bytes_ = 0;
  size_t column_ = 0;
  std::string type_;
  size_t style_ = 0;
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
