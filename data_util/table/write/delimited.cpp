#include <algorithm>

#include "data_util/io/files.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"

namespace sentio::tables {
namespace {

class DelimitedWriter final : public TableWriter {
 public:
  DelimitedWriter(const Path& path, const ColumnNames& columns, char separator)
      : TableWriter(path), separator_(separator) {
    file().write("\uFEFF");  // without it, Excel reads the file in the system's legacy code page
    write(header_row(columns));
  }

  void write(const Row& row) override {
    line_.clear();
    for (const auto& cell : row.cells) {
      if (&cell != row.cells.data()) line_ += separator_;
      append(cell.text);
    }
    line_ += '\n';
    file().write(line_);
  }

  void commit() override { file().commit(); }

 private:
  void append(std::string_view text) {
    // Excel splits at semicolons in many locales, and what follows one could be a formula.
    const bool quoted = std::ranges::any_of(text, [&](char letter) {
      return letter == separator_ || letter == '"' || letter == '\n' || letter == '\r' || letter == '\t' ||
             (letter == ';' && separator_ == ',');
    });
    if (quoted) line_ += '"';
    if (looks_like_formula(text)) line_ += '\'';
    for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
      line_ += text.substr(0, quote + 1);
      line_ += '"';
      text.remove_prefix(quote + 1);
    }
    line_ += text;
    if (quoted) line_ += '"';
  }

  char separator_;
  std::string line_;
};

}  // namespace

Writer create_delimited(const Path& path, const ColumnNames& columns, char separator) {
  return std::make_unique<DelimitedWriter>(path, columns, separator);
}

}  // namespace sentio::tables
