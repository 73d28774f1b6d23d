#include <set>

#include "data_util/table/column_names.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using namespace tables;

// The first of a name keeps it, and the next becomes "name_2". Case is ignored, as it is by Excel's tables and SQL.
ColumnNames distinct_names(const ColumnNames& columns) {
  std::set<std::string> taken;
  for (const auto& name : columns) taken.insert(fold(name));
  std::set<std::string> seen;
  ColumnNames names;
  for (const auto& name : columns) {
    names.push_back(name.empty() ? name_by_position(names.size()) : name);
    if (seen.insert(fold(names.back())).second) continue;
    int suffix = 2;
    while (!taken.insert(fold(fmt::format("{}_{}", names.back(), suffix))).second) ++suffix;
    names.back() += fmt::format("_{}", suffix);
  }
  return names;
}

}  // namespace

Writer create_table(const Path& path, const ColumnNames& columns) {
  const auto names = distinct_names(columns);
  const auto extension = lower_case(path.extension().string());
  if (extension == ".csv") return create_delimited(path, names, ',');
  if (extension == ".tsv") return create_delimited(path, names, '\t');
  if (extension == ".jsonl" || extension == ".json") return create_json(path, names, extension == ".json");
  if (extension == ".xlsx") return create_xlsx(path, names);
  if (extension == ".parquet") return create_parquet(path, names);
  throw InputError(
      "{}: its extension names no format that can be written; use .csv, .tsv, .xlsx, .jsonl, .json or .parquet",
      path.string());
}

}  // namespace sentio
