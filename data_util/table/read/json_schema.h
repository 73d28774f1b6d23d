#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/read/text_stream.h"

namespace sentio::tables {

// What was seen under one path of keys. Arrays add nothing to a path, so "a", ["a"] and ["a", "b"] are values of one
// field, and so are all documents and the items of an outermost array.
struct JsonField {
  std::string key;
  std::string path;  // such as "feed.entry", and empty for the root
  size_t parent = 0;
  size_t position = 0;  // in its parent's members
  std::vector<size_t> members;
  std::map<std::string, size_t, std::less<>> member_by_key;

  int64_t arrays = 0;
  int64_t objects = 0;
  int64_t scalars = 0;  // other than null
  int64_t strings = 0;
  int64_t prose_bytes = 0;
  size_t first_string_hash = 0;
  bool strings_differ = false;
  bool has_tuples = false;  // arrays in an array, which count as objects with the keys column_1, column_2 and so on
  bool is_map = false;      // it has too many keys for them to be names, and `members` lacks some

  int64_t values() const { return objects + scalars; }

  // Whether its values are kept whole, and not spread over columns.
  bool stays_json() const;
};

// The fields of a file in order of first sight, so that each comes after its parent.
using JsonSchema = std::vector<JsonField>;

constexpr size_t kRootField = 0;
constexpr size_t kUnknownField = -1;

// Reads all of `text`. If that is only the start of a file, it may stop anywhere.
JsonSchema infer_schema(TextStream text, bool is_whole);

// Follows a parser's events, and tells the field of each value.
class JsonCursor {
 public:
  // Gives the field for a key that the schema lacks, or kUnknownField.
  using NewKey = std::function<size_t(size_t parent, std::string_view key)>;

  JsonCursor(const JsonSchema& schema, NewKey new_key) : schema_(&schema), new_key_(std::move(new_key)) {}

  void key(std::string_view name);

  // Call it once for each scalar, and before each open().
  size_t start_value();

  void open(char bracket, size_t field);
  void close() { levels_.pop_back(); }

  size_t depth() const { return levels_.size(); }
  bool in_array() const { return !levels_.empty() && levels_.back().kind == Kind::kArray; }

  // Of the innermost array or object, so far.
  size_t item_count() const { return levels_.back().items; }

  // Whether the innermost object is a document or an item of an array.
  bool may_be_record() const { return depth() == 1 || levels_[depth() - 2].kind == Kind::kArray; }

 private:
  enum class Kind : uint8_t { kObject, kArray, kTuple };

  struct Level {
    Kind kind;
    size_t field;
    size_t value_field;  // of the value that comes next
    size_t items = 0;
    size_t likely_position = 0;  // of the next key, as most objects keep one order
  };

  const JsonSchema* schema_;
  NewKey new_key_;
  std::vector<Level> levels_;
};

}  // namespace sentio::tables
