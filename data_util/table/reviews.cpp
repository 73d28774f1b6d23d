#include "data_util/table/reviews.h"

#include <algorithm>
#include <cstdlib>

#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {

ReviewReader::ReviewReader(const Path& path, const InputConfig& config, Need need) : table_(open_table(path, config)) {
  text_column_ = find_column(config.text_column.empty() ? "text" : config.text_column, "--text-column");
  if (need == Need::kTexts) return;
  label_column_ = find_column(config.label_column.empty() ? "label" : config.label_column, "--label-column");
}

const std::vector<std::string>& ReviewReader::columns() const {
  return table_->columns();
}

size_t ReviewReader::find_column(std::string_view name, std::string_view flag) const {
  const auto found = std::ranges::find(columns(), name);
  if (found == columns().end()) throw InputError("there is no column \"{}\"; set {}", name, flag);
  return found - columns().begin();
}

bool ReviewReader::next(Row& row) {
  return table_->next(row);
}

const std::string& ReviewReader::text(const Row& row) const {
  return row.cells[text_column_].text;
}

std::string ReviewReader::label(const Row& row) const {
  return std::string(trim(row.cells[label_column_].text));
}

std::string label_key(std::string_view label) {
  return lower_case(trim(label));
}

}  // namespace sentio
