#include "data_util/table/read/formats.h"
#include "data_util/table/read/json_records.h"
#include "data_util/table/read/json_rows.h"

namespace sentio::tables {
namespace {

// Any row may bring a new key, so a first pass collects them: from all of a file, or from the start of a pipe.
JsonSchema schema_of(TextStream& text, const InputConfig& config) {
  const Source& source = text.source();
  if (source.is_rereadable()) return infer_schema({source.quiet(), config.encoding}, /*is_whole=*/true);
  return infer_schema({source.preview(text.ahead()), "UTF-8"}, /*is_whole=*/false);
}

class JsonReader : public TableReader {
 public:
  JsonReader(TextStream text, JsonSchema schema, size_t records)
      : rows_(text.source(), std::move(schema), records), parser_(std::move(text), rows_) {}

  const std::vector<std::string>& columns() const override { return rows_.columns(); }

  bool next(Row& row) override {
    while (rows_.ready.empty()) {
      if (!parser_.parse_more()) return false;
    }
    row = std::move(rows_.ready.front());
    rows_.ready.pop_front();
    return true;
  }

 private:
  JsonRows rows_;
  JsonParser parser_;
};

}  // namespace

Table open_json(TextStream text, const InputConfig& config) {
  JsonSchema schema = schema_of(text, config);
  const size_t records = choose_records(schema, config.sheet, text.source());
  if (records != kRootField) text.source().note(R"(rows from the array "{:.200}")", schema[records].path);
  return std::make_unique<JsonReader>(std::move(text), std::move(schema), records);
}

}  // namespace sentio::tables
