#include "data_util/table/read/json_rows.h"

#include <algorithm>

#include "data_util/table/values.h"

namespace sentio::tables {

JsonRows::JsonRows(Source source, JsonSchema schema, size_t records)
    : source_(std::move(source)),
      schema_(std::move(schema)),
      records_(records),
      column_of_field_(schema_.size(), kNone),
      stays_json_(schema_.size()),
      cursor_(schema_, [this](size_t /*parent*/, std::string_view name) { return skip_late_key(name); }) {
  lay_out_columns();
  source_.check_row(1, columns_.size(), 0);
  values_.resize(columns_.size());
}

void JsonRows::lay_out_columns() {
  const size_t prefix = records_ == kRootField ? 0 : schema_[records_].path.size() + 1;
  std::vector<bool> is_spread(schema_.size());
  is_spread[records_] = true;
  for (size_t i = records_ + 1; i < schema_.size(); ++i) {
    const JsonField& field = schema_[i];
    if (!is_spread[field.parent]) continue;
    stays_json_[i] = field.stays_json();
    is_spread[i] = !stays_json_[i] && !field.members.empty();
    if (is_spread[i] && field.scalars == 0) continue;
    column_of_field_[i] = columns_.size();
    columns_.push_back(field.path.substr(prefix));
  }

  // A row may be a lone text.
  const size_t text_column = std::ranges::find(columns_, "text") - columns_.begin();
  const bool has_lone_texts = schema_[records_].scalars > 0 || columns_.empty();
  if (has_lone_texts && text_column == columns_.size()) columns_.emplace_back("text");
  if (text_column < columns_.size()) column_of_field_[records_] = text_column;
}

void JsonRows::open(char bracket) {
  if (json_depth_ > 0) {
    separate_json();
    json_ += bracket;
    ++json_depth_;
    return;
  }
  if (cursor_.depth() == 0) ++documents_;
  const size_t field = cursor_.start_value();
  if (field != kUnknownField && stays_json_[field]) {
    json_ = bracket;
    json_field_ = field;
    json_depth_ = 1;
    return;
  }
  cursor_.open(bracket, field);
  if (cursor_.in_array()) {
    if (row_depth_ > 0) ++open_arrays_;
  } else if (field == records_) {
    begin_row();
    row_depth_ = cursor_.depth();
  }
}

void JsonRows::close(char bracket) {
  if (json_depth_ > 0) {
    json_ += bracket;
    --json_depth_;
    if (json_depth_ == 0) end_json();
    return;
  }
  if (cursor_.depth() == row_depth_) {
    end_row();
    row_depth_ = 0;
  } else if (row_depth_ > 0 && cursor_.in_array()) {
    --open_arrays_;
  }
  cursor_.close();
}

void JsonRows::key(std::string_view name) {
  if (json_depth_ == 0) {
    cursor_.key(name);
    return;
  }
  separate_json();
  append_json_string(json_, name);
  json_ += ':';
}

void JsonRows::value(std::string_view text, Cell::Kind kind) {
  if (json_depth_ > 0) {
    separate_json();
    append_json_value(json_, {std::string(text), kind});
    return;
  }
  const size_t field = cursor_.start_value();
  if (row_depth_ == 0) {
    add_lone_value(field, text, kind);
  } else if (field != kUnknownField) {
    add_value(field, text, kind);
  }
}

// A pipe's schema comes from its start alone. A file's lacks only the keys of maps outside the rows.
size_t JsonRows::skip_late_key(std::string_view name) {
  if (warned_ || source_.is_rereadable()) return kUnknownField;
  warned_ = true;
  source_.warn(R"(the key "{:.60}" first shows up at line {}, too late in a pipe to become a column; it )"
               "and any later new keys are left out, so name the file instead to keep them",
               name, line);
  return kUnknownField;
}

void JsonRows::add_lone_value(size_t field, std::string_view text, Cell::Kind kind) {
  if (field == kRootField && (cursor_.depth() == 0 || documents_ > 1)) {
    source_.fail_at(line, "a value stands outside any object; put each row in braces");
  }
  // A page with no rows may have null or "" in place of its array.
  if (field != records_ || (text.empty() && !cursor_.in_array())) return;
  begin_row();
  add_value(field, text, kind);
  end_row();
}

void JsonRows::add_value(size_t field, std::string_view text, Cell::Kind kind) {
  const size_t column = column_of_field_[field];
  const bool is_null = kind == Cell::Kind::kNull;
  if (is_null && (column == kNone || !cursor_.in_array())) return;
  if (column == kNone) {
    skip_late_key(schema_[field].key);
    return;
  }
  row_bytes_ += text.size();
  source_.check_cell(line, text.size());
  source_.check_row(line, columns_.size(), row_bytes_);
  if (values_[column].count > 0) {
    add_further_value(column, {std::string(text), kind});
    return;
  }
  values_[column].count = 1;
  row_.cells[column].text = text;
  row_.cells[column].kind = kind;
}

void JsonRows::add_further_value(size_t column, const Cell& cell) {
  const Cell& first = row_.cells[column];
  if (open_arrays_ == 0) {
    if (cell.text == first.text) return;
    source_.fail_at(line, R"(the key "{:.60}" has two values in one object; keep one)", columns_[column]);
  }
  Values& values = values_[column];
  if (values.count == 1) {
    values.json = '[';
    append_json_value(values.json, first);
  }
  ++values.count;
  values.json += ',';
  append_json_value(values.json, cell);
  source_.check_cell(line, values.json.size());
  ++row_bytes_;  // so that empty values count too
  const bool shares_array = cursor_.in_array() && cursor_.item_count() > 1;
  if (shares_array || cell.text != first.text) values.agree = false;
}

void JsonRows::separate_json() {
  source_.check_cell(line, json_.size());
  const char last = json_.back();
  if (last != '[' && last != '{' && last != ':') json_ += ',';
}

// An answer of `predict --out` keeps its empty array, which says that nothing was found.
void JsonRows::end_json() {
  if (json_ == "[]" && schema_[json_field_].has_tuples) return;
  add_value(json_field_, json_, Cell::Kind::kJson);
}

void JsonRows::begin_row() {
  row_.line = line;
  row_.cells.assign(columns_.size(), {"", Cell::Kind::kNull});
  row_bytes_ = 0;
}

void JsonRows::end_row() {
  for (size_t i = 0; i < values_.size(); ++i) {
    Values& values = values_[i];
    if (!values.agree) {
      values.json += ']';
      row_.cells[i] = {std::move(values.json), Cell::Kind::kJson};
    }
    values.count = 0;
    values.agree = true;
  }
  ready.push_back(std::move(row_));
}

}  // namespace sentio::tables
