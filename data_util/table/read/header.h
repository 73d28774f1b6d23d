#pragma once

#include <optional>
#include <span>

#include "data_util/table/table.h"

// Finds where a table starts among the first rows of a CSV file or a sheet.
namespace sentio::tables {

// How far down a header is looked for.
constexpr size_t kMostTitleRows = 30;

struct TableStart {
  size_t title_rows = 0;  // blank ones too
  bool has_header = false;
};

// In doubt a row is data, since a header that is read as a review does less harm than a review that is lost.
TableStart find_table_start(std::span<const Row> rows, const InputConfig& config);

// How many of the rows below a header still describe its columns, such as a survey's questions under their ids.
size_t count_subheaders(std::span<const Row> rows);

// 2 for a name of texts or labels, or one that the user gave; 1 for another usual name of a column; otherwise 0.
int name_evidence(const Cell& cell, const InputConfig& config);

// Whether a cell can be the header of a table with one column.
bool names_texts(const Cell& cell, const InputConfig& config);

// The commonest number of cells among the rows that have several, or 1.
size_t usual_width(std::span<const Row> rows);

}  // namespace sentio::tables
