#include "data_util/table/table.h"

#include <fstream>
#include <iostream>
#include <sstream>

#include "data_util/files.h"
#include "data_util/table/reviews.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

class DelimitedReader : public TableReader {
 public:
  DelimitedReader(const Path& path, bool lines) : text_(read_text_file(path)) {
    const auto first = text_.substr(0, text_.find('\n'));
    if (lines || first.find("text") == std::string::npos) return;
    separator_ = first.find('\t') == std::string::npos ? ',' : '\t';
    Row header;
    read(header);
    columns_.clear();
    for (const auto& cell : header.cells) columns_.push_back(cell.text);
  }

  const std::vector<std::string>& columns() const override { return columns_; }

  bool next(Row& row) override {
    if (at_ >= text_.size()) return false;
    read(row);
    row.cells.resize(columns_.size());
    return true;
  }

 private:
  void read(Row& row) {
    row = {{Cell{}}, line_};
    for (bool quoted = false; at_ < text_.size();) {
      const char letter = text_[at_++];
      if (letter == '\n') ++line_;
      if (letter == '\n' && !quoted) return;
      if (letter == '"' && separator_ == ',') {
        if (quoted && text_[at_] == '"') {
          row.cells.back().text += text_[at_++];
        } else {
          quoted = !quoted;
        }
      } else if (letter == separator_ && !quoted) {
        row.cells.emplace_back();
      } else {
        row.cells.back().text += letter;
      }
    }
  }

  std::string text_;
  std::vector<std::string> columns_{"text"};
  size_t at_ = 0;
  int64_t line_ = 1;
  char separator_ = '\n';
};

class CsvWriter : public TableWriter {
 public:
  explicit CsvWriter(const Path& path) : file_(path) { file_.write("\xEF\xBB\xBF"); }

  void write(const Row& row) override {
    std::string line;
    for (const auto& cell : row.cells) {
      line += '"';
      for (const char letter : cell.text) line.append(letter == '"' ? 2 : 1, letter);
      line += "\",";
    }
    line.back() = '\n';
    file_.write(line);
  }

  void commit() override { file_.commit(); }

 private:
  AtomicFile file_;
};

}  // namespace

std::string read_text_file(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  if (path != "-" && !file) throw InputError("cannot read {}", path.string());
  std::ostringstream bytes;
  bytes << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
  std::string text = bytes.str();
  std::erase(text, '\r');
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::unique_ptr<TableReader> open_table(const Path& path, const InputConfig& /*config*/) {
  return std::make_unique<DelimitedReader>(path, false);
}

std::unique_ptr<TableReader> open_lines(const Path& path, const InputConfig& /*config*/) {
  return std::make_unique<DelimitedReader>(path, true);
}

std::unique_ptr<TableWriter> create_table(const Path& path, const std::vector<std::string>& columns) {
  auto writer = std::make_unique<CsvWriter>(path);
  Row header;
  for (const auto& name : columns) header.cells.push_back({name});
  writer->write(header);
  return writer;
}

}  // namespace sentio
