#pragma once

#include <optional>
#include <string_view>

#include "getConfig/config.h"

namespace sentio::tables {

// The separator of the table that `text` starts, kNoSeparator for CSV with one column, or none for a text a line.
// `named_as_table` is whether the file's extension says CSV or TSV, which breaks ties.
std::optional<char> find_separator(std::string_view text, bool named_as_table, const InputConfig& config);

}  // namespace sentio::tables
