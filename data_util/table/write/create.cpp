#include <set>
#include <utility>

#include "data_util/table/column_names.h"
#include "data_util/table/values.h"
#include "data_util/table/write/formats.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using namespace tables;

std::string with_free_suffix(const std::string& name, const std::set<std::string>& taken) {
  int suffix = 2;
  while (taken.contains(fold(fmt::format("{}_{}", name, suffix)))) ++suffix;
  return fmt::format("{}_{}", name, suffix);
}

// A repeated name becomes "name_2", "name_3" and so on. Case is ignored, as it is by Excel's tables and SQL.
ColumnNames distinct_names(const ColumnNames& columns) {
  std::set<std::string> taken;
  for (const auto& name : columns) taken.insert(fold(name));
  std::set<std::string> seen;
  ColumnNames names;
  for (const auto& name : columns) {
    std::string distinct = name.empty() ? name_by_position(names.size()) : name;
    const bool is_first = seen.insert(fold(distinct)).second;
    if (!is_first) distinct = with_free_suffix(distinct, taken);
    taken.insert(fold(distinct));
    seen.insert(fold(distinct));
    names.push_back(std::move(distinct));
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
