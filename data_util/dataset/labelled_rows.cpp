#include "data_util/dataset/labelled_rows.h"

namespace sentio {

void OwnedRows::add(LabelledRow row) {
  const bool is_same_file = !rows_.empty() && rows_.back().file == row.file;
  row.file = is_same_file ? rows_.back().file : strings_.emplace_back(row.file);
  row.text = strings_.emplace_back(row.text);
  row.label = strings_.emplace_back(row.label);
  text_bytes_ += row.text.size();
  rows_.push_back(row);
}

Quote quote(const LabelledRow& row) {
  const Span target = row.target.value_or(Span{});
  return {std::string(row.file), row.line, std::string(row.text), std::string(target.of(row.text))};
}

}  // namespace sentio
