#pragma once

#include <span>
#include <string>
#include <vector>

#include "data_util/table/column_profile.h"

// Each gives the likeliest columns: one if the choice is clear, and otherwise none or several.
namespace sentio::tables {

std::vector<size_t> likely_text_columns(std::span<const std::string> names, const TableProfile& contents);

std::vector<size_t> likely_label_columns(std::span<const std::string> names, const TableProfile& contents,
                                         size_t text_column);

}  // namespace sentio::tables
