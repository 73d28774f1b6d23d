#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/json_parser.h"

namespace sentio::tables {
namespace {

struct Survey {
  std::vector<std::string> keys;
  std::vector<std::string> list_keys;
  int64_t rows = 0;
  Row last;
};

// Any row may bring a new key, so a first pass collects them: from all of a file, or from the start of a pipe.
Survey survey(TextStream& text, const std::string& list_key, const InputConfig& config) {
  const auto& source = text.source();
  JsonParser parser(source.is_rereadable() ? TextStream(source.quiet(), config.encoding)
                                           : TextStream(source.preview(text.ahead()), "UTF-8"),
                    list_key);
  Survey found;
  try {
    while (parser.next(found.last)) ++found.rows;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the second pass meets a true fault again
  }
  found.keys = parser.rows().keys;
  found.list_keys = parser.rows().list_keys;
  return found;
}

// Whether the file is one object around the rows, as in {"total": 2, "reviews": [{...}, {...}]}, and not one review.
bool wraps_rows(const Survey& found) {
  if (found.rows > 1 || found.list_keys.size() != 1) return false;
  for (size_t i = 0; i < found.last.cells.size(); ++i) {
    const auto [role, certain] = meaning_of(found.keys[i]);
    const bool is_text = found.last.cells[i].kind == Cell::Kind::kText && found.keys[i] != "message";  // an API's "ok"
    if (is_text && role == Role::kText && certain) return false;
  }
  return true;
}

class JsonReader : public FixedColumns {
 public:
  JsonReader(TextStream text, std::string list_key, std::vector<std::string> keys)
      : FixedColumns(std::move(keys)), parser_(std::move(text), std::move(list_key)) {
    if (columns_.empty()) columns_ = {"text"};
  }

  bool next(Row& row) override {
    if (!parser_.next(row)) return false;
    const auto& keys = parser_.rows().keys;
    if (row.cells.size() > columns_.size() && !std::exchange(warned_, true)) {
      parser_.source().warn(R"(the key "{:.60}" first shows up at line {}, too late in a pipe to become a column; it )"
                            "and any later new keys are left out, so name the file instead to keep them",
                            keys[columns_.size()], row.line);
    }
    row.cells.resize(columns_.size(), {"", Cell::Kind::kNull});
    return true;
  }

 private:
  JsonParser parser_;
  bool warned_ = false;
};

}  // namespace

Table open_json(TextStream text, const InputConfig& config) {
  auto found = survey(text, "", config);
  std::string list_key;
  const auto is_nested = [](const Cell& cell) { return cell.kind == Cell::Kind::kJson; };
  if (wraps_rows(found)) {
    list_key = found.list_keys[0];
    text.source().note(R"(rows from the array "{}")", list_key);
    found = survey(text, list_key, config);
  } else if (found.rows == 1 && !found.keys.empty() && std::ranges::all_of(found.last.cells, is_nested)) {
    text.source().fail(
        R"(it is one object of nested values, not rows; save an object for each row (orient="records"))");
  }
  return std::make_unique<JsonReader>(std::move(text), std::move(list_key), std::move(found.keys));
}

}  // namespace sentio::tables
