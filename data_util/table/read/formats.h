#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/look_ahead.h"
#include "data_util/table/read/source.h"
#include "data_util/table/read/text_stream.h"

// The reader of each format.
namespace sentio::tables {

using Table = std::unique_ptr<TableReader>;

inline bool is_zip(std::string_view head) {
  return head.starts_with("PK\3\4");
}

inline bool is_compound_file(std::string_view head) {
  return head.starts_with("\xD0\xCF\x11\xE0");
}

inline bool is_parquet(std::string_view head) {
  return head.starts_with("PAR1\x15");
}

// In lower case, and ".csv" for "a.csv.gz".
std::string format_extension(std::string_view name);

// Picks one of the others by the content.
Table open_source(const Source& source, const InputConfig& config);

Table open_delimited(TextStream text, char separator, const InputConfig& config);
Table open_json(TextStream text, const InputConfig& config);
Table open_plain_lines(TextStream text);
Table open_fasttext(TextStream text);
Table open_three_lines(TextStream text);
Table open_semeval(TextStream text);
Table open_image(const Source& source);
Table open_folder(const Source& source, const InputConfig& config);
Table open_xlsx(const Source& source, const InputConfig& config);
Table open_xls(const Source& source, const InputConfig& config);
Table open_parquet(const Source& source);

// Makes a table of rows as people lay them out: with titles, blank rows, short rows, and a header or none.
// A sheet knows its `width`, where a CSV file has that of its header.
Table open_grid(const Source& source, NextRow rows, std::optional<size_t> width, const InputConfig& config);

// A labelling tool may suggest a label, and keep in another column whether it was accepted. This blanks rejected ones.
Table without_rejected_labels(const Source& source, Table table, const InputConfig& config);

// A reader whose columns are known once it is made.
class FixedColumns : public TableReader {
 public:
  const std::vector<std::string>& columns() const final { return columns_; }

 protected:
  explicit FixedColumns(std::vector<std::string> columns = {}) : columns_(std::move(columns)) {}

  std::vector<std::string> columns_;
};

constexpr std::string_view kFastTextLabel = "__label__";
constexpr std::string_view kTargetMark = "$T$";

}  // namespace sentio::tables
