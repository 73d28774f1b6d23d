#include "data_util/table/read/workbook.h"

#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/limits.h"
#include "getConfig/setting_name.h"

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
    source.fail(R"(it has no sheet "{}"; set {} to one of {})", wanted, setting_name("sheet"), numbered(names));
  }
  const auto first = std::ranges::find_if(sheets, has_data);
  if (first == sheets.end()) source.fail("the workbook is empty; export it again");
  if (std::any_of(first + 1, sheets.end(), has_data)) {
    source.fail("several sheets hold data; set {} to one of {}", setting_name("sheet"), numbered(names));
  }
  return *first;
}

// Reads the rows, since an unnamed column may start far down, and the claimed width includes empty formatted cells.
size_t measure_width(const Sheet& sheet) {
  size_t width = 0;
  const auto rows = sheet.open();
  for (Row row; rows->next(row);) {
    width = std::max(width, row.cells.size());
    if (width == rows->claimed_width() && width > 1) break;  // some writers always claim one cell
  }
  return std::max<size_t>(width, 1);
}

bool has_blank_under_value(const Row& upper, const Row& lower) {
  for (size_t i = 0; i < upper.cells.size(); ++i) {
    if (!upper.cells[i].text.empty() && (i >= lower.cells.size() || lower.cells[i].text.empty())) return true;
  }
  return false;
}

// Gives the rows of a sheet as a CSV file would have them: all of one width, with the blank ones between.
class FullRows {
 public:
  FullRows(Source source, const Sheet& sheet)
      : source_(std::move(source)), width_(measure_width(sheet)), rows_(sheet.open()), has_next_(rows_->next(next_)) {}

  size_t width() const { return width_; }

  bool next(Row& row) {
    if (!has_next_) {
      rows_->report(source_);
      filled_.report(source_);
      return false;
    }
    line_ = line_ == 0 ? next_.line : std::min(line_ + 1, next_.line);
    const bool has_values = line_ == next_.line;
    row.cells.clear();
    row.line = line_;
    if (has_values) {
      std::swap(row.cells, next_.cells);
      has_next_ = rows_->next(next_);
    }
    row.cells.resize(std::max(width_, row.cells.size()), {"", Cell::Kind::kNull});
    if (has_values) fill_merged_cells(row);
    for (const size_t column : rows_->hidden_columns()) {
      if (column >= row.cells.size()) break;
      row.cells[column].is_hidden = true;
    }
    return true;
  }

 private:
  // Finding the ranges takes a pass over the sheet, so it is put off until a blank cell lies under a value.
  void fill_merged_cells(Row& row) {
    if (!merged_ && has_next_ && has_blank_under_value(row, next_)) merged_.emplace(rows_->merged_ranges());
    if (!merged_) return;
    const bool filled = merged_->fill(row);
    if (!filled) return;
    filled_.add(row.line);
    source_.check(row);
  }

  Source source_;
  size_t width_;
  std::unique_ptr<SheetRows> rows_;
  std::optional<MergedCells> merged_;
  Tally filled_{"rows that take a value from a merged cell above"};
  Row next_;  // the next row that has a value
  bool has_next_;
  int64_t line_ = 0;
};

}  // namespace

Table open_workbook(const Source& source, const std::vector<Sheet>& sheets, const InputConfig& config) {
  const auto rows = std::make_shared<FullRows>(source, choose_sheet(source, sheets, config.sheet));
  return open_grid(source, [rows](Row& row) { return rows->next(row); }, rows->width(), config);
}

void SheetRows::report(const Source& source) {
  errors_.report(source);
  unsaved_.report(source);
}

// Files list their columns in order. Relying on that bounds the work that a damaged one can cause.
void SheetRows::hide_columns(size_t first, size_t last) {
  if (!hidden_columns_.empty()) first = std::max(first, *hidden_columns_.rbegin() + 1);
  for (size_t column = first; column <= std::min(last, kMaxColumns - 1); ++column) hidden_columns_.insert(column);
}

}  // namespace sentio::tables
