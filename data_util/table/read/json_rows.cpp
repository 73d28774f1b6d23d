#include "data_util/table/read/json_rows.h"

#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/values.h"

namespace sentio::tables {

JsonRows::JsonRows(Source source, std::string list_key) : source_(std::move(source)), list_key_(std::move(list_key)) {}

void JsonRows::open(char bracket) {
  const bool holds_rows = bracket == '[' && depth() == (list_key_.empty() ? 0 : 1);
  const bool starts_row = row_depth_ == 0 && !holds_rows && !is_outside_list();
  if (depth() == 0) ++documents_;
  brackets_ += bracket;
  if (starts_row) {
    row_depth_ = depth();
    begin_row();
  } else if (row_depth_ > 0) {
    if (nested_ == "[" && brackets_ == "{[{" && std::ranges::count(list_keys, keys[column_]) == 0) {
      list_keys.push_back(keys[column_]);
    }
    separate_nested();
    nested_ += bracket;
  }
}

void JsonRows::close(char bracket) {
  brackets_.pop_back();
  if (row_depth_ == 0) return;
  if (depth() < row_depth_) {
    row_depth_ = 0;
    ready.push_back(std::move(row_));
    return;
  }
  nested_ += bracket;
  if (depth() == row_depth_) set_cell(std::exchange(nested_, {}), Cell::Kind::kJson);
}

void JsonRows::key(std::string_view name) {
  if (row_depth_ == 0) {
    if (depth() == 1) in_list_ = name == list_key_;
  } else if (depth() == row_depth_) {
    select_column(name);
  } else {
    separate_nested();
    append_json_string(nested_, name);
    nested_ += ':';
  }
}

void JsonRows::value(std::string_view text, Cell::Kind kind) {
  if (row_depth_ > 0 && depth() > row_depth_) {
    separate_nested();
    append_json_value(nested_, {std::string(text), kind});
  } else if (row_depth_ > 0) {
    set_cell(text, kind);
  } else if (!is_outside_list()) {
    if (depth() == 0 || documents_ > 1)
      source_.fail_at(line, "a value stands outside any object; put each row in braces");
    begin_row();
    select_column("text");
    set_cell(text, kind);
    ready.push_back(std::move(row_));
  }
}

bool JsonRows::is_outside_list() const {
  return !list_key_.empty() && (depth() == 0 || !in_list_);
}

void JsonRows::select_column(std::string_view name) {
  column_ = values_;  // most rows have their keys in the same order
  if (column_ < keys.size() && keys[column_] == name) return;
  const auto [entry, is_new] = column_of_key_.try_emplace(std::string(name), keys.size());
  column_ = entry->second;
  if (is_new) keys.emplace_back(name);
  source_.check_row(line, keys.size(), row_bytes_ += name.size());
}

void JsonRows::separate_nested() {
  check_size(0);
  if (!nested_.empty() && !nested_.ends_with('[') && !nested_.ends_with('{') && !nested_.ends_with(':')) nested_ += ',';
}

void JsonRows::set_cell(std::string_view text, Cell::Kind kind) {
  if (row_depth_ > 0 && brackets_.back() == '[') select_column(name_by_position(values_));
  check_size(text.size());
  source_.check_row(line, keys.size(), row_bytes_ += text.size());
  if (column_ >= row_.cells.size()) row_.cells.resize(keys.size(), {"", Cell::Kind::kNull});
  auto& cell = row_.cells[column_];
  if (cell.kind != Cell::Kind::kNull && cell.text != text) {
    source_.fail_at(line, R"(the key "{:.60}" has two values in one object; keep one)", keys[column_]);
  }
  cell.text = text;
  cell.kind = kind;
  ++values_;
}

void JsonRows::begin_row() {
  row_ = {{}, line};
  row_bytes_ = values_ = 0;
}

}  // namespace sentio::tables
