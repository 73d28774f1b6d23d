#pragma once

#include <string>
#include <string_view>

namespace sentio::tables {

// Decodes references such as "&amp;" and "&#39;", also where they were escaped twice. One that lacks its semicolon,
// or that HTML does not define, is kept, and so is markup.
std::string decode_entities(std::string_view text);

}  // namespace sentio::tables
