#include <csignal>

#include <freexl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data_util/table/read/encoding.h"
#include "data_util/table/read/workbook.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

using Book = std::shared_ptr<const void>;

Cell cell_of(const FreeXL_CellValue& cell) {
  switch (cell.type) {
    case FREEXL_CELL_INT:
      return number_cell(cell.value.int_value);
    case FREEXL_CELL_DOUBLE:
      return number_cell(cell.value.double_value);
    case FREEXL_CELL_TEXT:
    case FREEXL_CELL_SST_TEXT:
      return {cell.value.text_value ? valid_utf8(cell.value.text_value) : ""};
    case FREEXL_CELL_DATE:
    case FREEXL_CELL_DATETIME:
    case FREEXL_CELL_TIME:
      return {cell.value.text_value, Cell::Kind::kDate};
    default:
      return {"", Cell::Kind::kNull};
  }
}

// FreeXL trusts the sizes in a file, and some damaged files crash it. So a child process tries first.
bool opens_safely(const std::string& path) {
  const pid_t child = ::fork();
  if (child == 0) {
    for (const int fault : {SIGSEGV, SIGBUS, SIGABRT}) std::signal(fault, [](int) { ::_exit(1); });
    ::alarm(30);
    const void* handle = nullptr;
    freexl_open(path.c_str(), &handle);
    freexl_close(handle);
    ::_exit(0);
  }
  int status = 0;
  return child < 0 || ::waitpid(child, &status, 0) < 0 || status == 0;
}

// A book has one active sheet, so only the newest of these can be read.
class XlsRows : public SheetRows {
 public:
  XlsRows(Book book, unsigned sheet) : book_(std::move(book)) {
    freexl_select_active_worksheet(book_.get(), sheet);
    freexl_worksheet_dimensions(book_.get(), &height_, &width_);
  }

  bool next(Row& row) override {
    for (row.cells.clear(); row.cells.empty() && given_ < height_; row.line = ++given_) {
      for (unsigned column = 0; column < width_; ++column) {
        FreeXL_CellValue value{};
        freexl_get_cell_value(book_.get(), given_, column, &value);
        row.cells.push_back(cell_of(value));
      }
      while (!row.cells.empty() && is_blank(row.cells.back())) row.cells.pop_back();
    }
    return !row.cells.empty();
  }

  size_t claimed_width() const override { return width_; }

 private:
  Book book_;
  unsigned height_ = 0;
  uint16_t width_ = 0;
  unsigned given_ = 0;
};

}  // namespace

Table open_xls(const Source& source, const InputConfig& config) {
  Source file = source;
  const auto path = file.rereadable_path();
  const void* handle = nullptr;
  const bool opened = opens_safely(path) && freexl_open(path.c_str(), &handle) == FREEXL_OK;
  const Book book(handle, freexl_close);
  unsigned protection = 0;
  unsigned count = 0;
  if (!opened || freexl_get_info(handle, FREEXL_BIFF_PASSWORD, &protection) != FREEXL_OK ||
      protection == FREEXL_BIFF_OBFUSCATED || freexl_get_info(handle, FREEXL_BIFF_SHEET_COUNT, &count) != FREEXL_OK) {
    source.fail("this Office file is damaged, has a password, or is no workbook; save it as xlsx, with no password");
  }
  source.note("formulas in an xls file read as blank; save it as xlsx if it has any");
  std::vector<Sheet> sheets;
  for (unsigned i = 0; i < count; ++i) {
    const char* name = nullptr;
    freexl_get_worksheet_name(handle, i, &name);
    sheets.push_back({name ? valid_utf8(name) : "", false, [book, i] { return std::make_unique<XlsRows>(book, i); }});
  }
  return open_workbook(source, sheets, config);
}

}  // namespace sentio::tables
