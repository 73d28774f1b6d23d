#pragma once

#include <string_view>

#include "data_util/table/read/source.h"

// Tells records from texts by how a file starts.
namespace sentio::tables {

bool starts_json(std::string_view text);

// Throws InputError for records that are not quite JSON, whose lines would otherwise be read as texts.
void refuse_near_json(const Source& source, std::string_view text);

}  // namespace sentio::tables
