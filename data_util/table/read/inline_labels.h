#pragma once

#include <memory>

#include "data_util/table/read/source.h"
#include "data_util/table/table.h"

namespace sentio::tables {

// If a table has one column, and nearly every cell has a label at one end, as in "Sales rose .@positive", gives those
// labels a column of their own. Any other table is read as it is.
std::unique_ptr<TableReader> split_inline_labels(std::unique_ptr<TableReader> table, const Source& source);

}  // namespace sentio::tables
