#pragma once

#include "data_util/table/table.h"

namespace sentio::tables {

// Whether a row sums up the others: a word such as "Total" or "合计", and beside it only figures.
// `follows_totals` is whether the row above it did.
bool is_totals_row(const Row& row, bool follows_totals);

}  // namespace sentio::tables
