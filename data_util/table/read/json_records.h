#pragma once

#include <string>

#include "data_util/table/read/json_schema.h"

namespace sentio::tables {

// The field whose values are the rows: the one that `wanted` names, or the only one that holds reviews. Throws
// InputError if that is in doubt.
size_t choose_records(const JsonSchema& schema, const std::string& wanted, const Source& source);

}  // namespace sentio::tables
