#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/label_spelling.h"
#include "data_util/table/look_ahead.h"
#include "data_util/table/table.h"

namespace sentio {

// A table whose text column, and label column where one is needed, have been found. It logs its choice.
class ReviewReader {
 public:
  enum class Need : uint8_t { kTexts, kTextsAndLabels };

  ReviewReader(const Path& path, const InputConfig& config, Need need);

  const std::vector<std::string>& columns() const;

  // The position of the column that the user named, or numbered from 1, with `flag`. Throws InputError.
  size_t find_column(std::string_view name, std::string_view flag) const;

  // Gives every row, those with no text or no label too.
  bool next(Row& row);

  const std::string& text(const Row& row) const;

  // Trimmed, and mapped by label_map. Empty for an unlabelled row.
  std::string label(const Row& row) const;

 private:
  std::string name_;
  tables::LabelMap label_map_;
  std::unique_ptr<TableReader> table_;
  tables::LookAhead rows_;
  size_t text_column_ = 0;
  std::optional<size_t> label_column_;
};

// The texts of a file that holds one on each line, whatever else it looks like. Its one column is "text".
std::unique_ptr<TableReader> open_lines(const Path& path, const InputConfig& config);

using tables::label_key;

// A small file of any supported encoding, as UTF-8 with "\n" line ends.
std::string read_text_file(const Path& path);

}  // namespace sentio
