#include "data_util/table/read/json_schema.h"

#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/limits.h"
#include "data_util/table/read/json_parser.h"
#include "getConfig/input_error.h"

namespace sentio::tables {
namespace {

constexpr size_t kMaxFields = 4 * kMaxColumns;

// Words, as opposed to an id, a date or a link.
bool is_prose(std::string_view text) {
  const auto is_ascii = [](unsigned char byte) { return byte <= 0x7F; };
  const auto is_lower_case = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (!is_ascii(text.front()) || !is_ascii(text[text.size() / 2]) || !is_ascii(text.back())) return true;
  return text.contains(' ') && std::ranges::any_of(text, is_lower_case);
}

void count_string(JsonField& field, std::string_view text) {
  ++field.strings;
  if (is_prose(text)) field.prose_bytes += std::ssize(text);
  if (field.strings_differ) return;
  const size_t hash = std::hash<std::string_view>()(text);
  if (field.strings == 1) field.first_string_hash = hash;
  field.strings_differ = hash != field.first_string_hash;
}

class SchemaBuilder : public JsonEvents {
 public:
  void open(char bracket) override {
    const size_t index = cursor_.start_value();
    cursor_.open(bracket, index);
    if (index == kUnknownField) return;
    JsonField& field = schema_[index];
    if (cursor_.in_array()) {
      ++field.arrays;
      return;
    }
    ++field.objects;
    if (bracket == '[') field.has_tuples = true;
  }

  void close(char /*bracket*/) override { cursor_.close(); }
  void key(std::string_view name) override { cursor_.key(name); }

  void value(std::string_view text, Cell::Kind kind) override {
    const size_t index = cursor_.start_value();
    if (index == kUnknownField || kind == Cell::Kind::kNull) return;
    JsonField& field = schema_[index];
    ++field.scalars;
    if (kind == Cell::Kind::kText && !text.empty()) count_string(field, text);
  }

  JsonSchema take() { return std::move(schema_); }

 private:
  size_t add_field(size_t parent_index, std::string_view key) {
    JsonField& parent = schema_[parent_index];
    const size_t most_keys = cursor_.may_be_record() ? kMaxColumns : kMaxNestedKeys;
    if (parent.members.size() >= most_keys || schema_.size() >= kMaxFields || path_bytes_ > kMaxRowBytes) {
      parent.is_map = true;
      return kUnknownField;
    }
    JsonField field;
    field.key = key;
    field.path = parent_index == kRootField ? field.key : parent.path + '.' + field.key;
    field.parent = parent_index;
    field.position = parent.members.size();
    path_bytes_ += field.path.size();

    const size_t index = schema_.size();
    parent.members.push_back(index);
    parent.member_by_key.emplace(key, index);
    schema_.push_back(std::move(field));
    return index;
  }

  JsonSchema schema_{JsonField{}};
  JsonCursor cursor_{schema_, [this](size_t parent, std::string_view key) { return add_field(parent, key); }};
  size_t path_bytes_ = 0;
};

}  // namespace

// The name is how `predict --out` marks an answer that is JSON: "targets_json", or "targets_json_2" after a clash.
bool JsonField::stays_json() const {
  const auto stem = std::string_view(key).substr(0, key.find_last_not_of("_0123456789") + 1);
  return is_map || has_tuples || stem.ends_with("_json");
}

JsonSchema infer_schema(TextStream text, bool is_whole) {
  SchemaBuilder builder;
  JsonParser parser(std::move(text), builder);
  try {
    while (parser.parse_more()) {
    }
  } catch (const InputError&) {
    if (is_whole) throw;  // a preview may be cut anywhere; a real error recurs when the rows are read
  }
  return builder.take();
}

void JsonCursor::key(std::string_view name) {
  Level& level = levels_.back();
  if (level.field == kUnknownField) return;
  const JsonSchema& schema = *schema_;
  const JsonField& object = schema[level.field];
  if (level.likely_position < object.members.size() && schema[object.members[level.likely_position]].key == name) {
    level.value_field = object.members[level.likely_position];
    ++level.likely_position;
    return;
  }
  const auto known = object.member_by_key.find(name);
  if (known != object.member_by_key.end()) {
    level.value_field = known->second;
  } else {
    level.value_field = new_key_(level.field, name);
  }
  if (level.value_field != kUnknownField) level.likely_position = schema[level.value_field].position + 1;
}

size_t JsonCursor::start_value() {
  if (levels_.empty()) return kRootField;
  Level& level = levels_.back();
  if (level.kind == Kind::kTuple) key(name_by_position(level.items));
  ++level.items;
  return level.value_field;
}

void JsonCursor::open(char bracket, size_t field) {
  if (bracket == '{') {
    levels_.push_back({Kind::kObject, field, kUnknownField});
  } else if (in_array()) {
    levels_.push_back({Kind::kTuple, field, kUnknownField});
  } else {
    levels_.push_back({Kind::kArray, field, field});
  }
}

}  // namespace sentio::tables
