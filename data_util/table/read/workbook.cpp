#include "data_util/table/read/workbook.h"

#include <algorithm>

#include "data_util/table/column_names.h"

namespace sentio::tables {
namespace {

bool has_data(const Sheet& sheet) {
  Row row;
  return !sheet.is_hidden && sheet.open()->next(row);
}

const Sheet& choose_sheet(const Source& source, const std::vector<Sheet>& sheets, const std::string& wanted) {
  std::vector<std::string> names(sheets.size());
  std::ranges::transform(sheets, names.begin(), &Sheet::name);
  if (!wanted.empty()) {
    if (const auto found = find_by_name_or_position(names, wanted)) return sheets[*found];
    source.fail(R"(it has no sheet "{}"; set --sheet to one of {})", wanted, numbered(names));
  }
  const auto first = std::ranges::find_if(sheets, has_data);
  if (first == sheets.end()) source.fail("the workbook is empty; export it again");
  if (std::any_of(first + 1, sheets.end(), has_data)) {
    source.fail("several sheets hold data; set --sheet to one of {}", numbered(names));
  }
  return *first;
}

// A column with no name may start far down, and a file's claim counts cells that are only coloured.
size_t measure_width(const Sheet& sheet) {
  size_t width = 0;
  const auto rows = sheet.open();
  for (Row row; rows->next(row);) {
    width = std::max(width, row.cells.size());
    if (width == rows->claimed_width() && width > 1) break;  // some writers always claim one cell
  }
  return std::max<size_t>(width, 1);
}

// Gives the rows of a sheet as a CSV file would have them: all of one width, with the blank ones between.
class FullRows {
 public:
  explicit FullRows(const Sheet& sheet) : width_(measure_width(sheet)), rows_(sheet.open()) {}

  size_t width() const { return width_; }

  bool operator()(Row& row) {
    if (held_.line <= line_ && !rows_->next(held_)) return false;
    line_ = line_ == 0 ? held_.line : std::min(line_ + 1, held_.line);
    row.cells.clear();
    row.line = line_;
    if (line_ == held_.line) std::swap(row.cells, held_.cells);
    row.cells.resize(std::max(width_, row.cells.size()), {"", Cell::Kind::kNull});
    return true;
  }

 private:
  size_t width_;
  std::shared_ptr<SheetRows> rows_;
  Row held_;  // the next row with a value
  int64_t line_ = 0;
};

}  // namespace

Table open_workbook(const Source& source, const std::vector<Sheet>& sheets, const InputConfig& config) {
  const FullRows rows(choose_sheet(source, sheets, config.sheet));
  return open_grid(source, rows, rows.width(), config);
}

Cell number_cell(double value) {
  return {fmt::format("{}", value), Cell::Kind::kNumber};
}

}  // namespace sentio::tables
