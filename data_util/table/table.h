#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data_util/io/files.h"
#include "getConfig/config.h"

// Tables of any format, read and written a row at a time.
namespace sentio {

struct Cell {
  // What a typed format held the value as, so that a number or a date is still one when it is written back.
  // A date is spelt as in ISO 8601, a percentage as its fraction, and a duration as in "25:30:00". kJson is a nested
  // value, and stays the last.
  enum class Kind : uint8_t { kText, kNumber, kBoolean, kDate, kNull, kPercentage, kDuration, kJson };

  std::string text;  // valid UTF-8
  Kind kind = Kind::kText;
  uint8_t decimals = 2;    // that a percentage is shown with
  bool is_hidden = false;  // its column is, in a workbook

  bool is_number() const { return kind == Kind::kNumber || kind == Kind::kPercentage; }
};

struct Row {
  std::vector<Cell> cells;  // one for each column
  int64_t line = 0;         // where it starts in its file, from 1
};

class TableReader {
 public:
  virtual ~TableReader() = default;

  virtual const std::vector<std::string>& columns() const = 0;

  // Overwrites `row` with the next one, or returns false at the end. Throws InputError.
  virtual bool next(Row& row) = 0;
};

class TableWriter {
 public:
  virtual ~TableWriter() = default;

  virtual void write(const Row& row) = 0;

  // Makes the file appear. Without this call, nothing is left behind.
  virtual void commit() = 0;

  AtomicFile& file() { return file_; }

 protected:
  explicit TableWriter(const Path& path) : file_(path) {}

 private:
  AtomicFile file_;
};

// The format follows from the content. The path "-" is standard input.
std::unique_ptr<TableReader> open_table(const Path& path, const InputConfig& config);

// The texts of a file that holds one on each line, whatever else it looks like. Its one column is "text".
std::unique_ptr<TableReader> open_lines(const Path& path, const InputConfig& config);

// A small file of any supported encoding, as UTF-8 with "\n" line ends.
std::string read_text_file(const Path& path);

// The format follows from the extension.
std::unique_ptr<TableWriter> create_table(const Path& path, const std::vector<std::string>& columns);

}  // namespace sentio
