#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data_util/table/column_profile.h"

// Each gives the likeliest columns: one if the choice is clear, and otherwise none or several.
namespace sentio::tables {

std::vector<size_t> likely_text_columns(std::span<const std::string> names, const TableProfile& contents);

std::vector<size_t> likely_label_columns(std::span<const std::string> names, const TableProfile& contents,
                                         size_t text_column);

// By its name, and because most of its values stand in their texts.
std::optional<size_t> likely_target_column(std::span<const std::string> names, std::span<const Row> rows,
                                           size_t text_column);

}  // namespace sentio::tables
