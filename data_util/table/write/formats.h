#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data_util/table/table.h"

// The writer of each format. The names of the columns all differ.
namespace sentio::tables {

using Writer = std::unique_ptr<TableWriter>;
using ColumnNames = std::vector<std::string>;

Writer create_delimited(const Path& path, const ColumnNames& columns, char separator);
Writer create_json(const Path& path, const ColumnNames& columns, bool as_array);
Writer create_xlsx(const Path& path, const ColumnNames& columns);
Writer create_parquet(const Path& path, const ColumnNames& columns);

inline Row header_row(const ColumnNames& columns) {
  Row row;
  for (const auto& name : columns) row.cells.push_back({name});
  return row;
}

}  // namespace sentio::tables
