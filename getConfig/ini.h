#pragma once

#include <string_view>
#include <vector>

#include "getConfig/config.h"

namespace sentio {

// The settings in the UTF-8 `text` of the ini file at `path`. Sections only group keys. Throws InputError.
std::vector<Setting> parse_ini(std::string_view text, const Path& path);

}  // namespace sentio
