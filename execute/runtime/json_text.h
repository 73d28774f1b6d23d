#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sentio {

// JSON as text. A broken byte, as a file's name may hold, becomes U+FFFD.
template <typename Json>
std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace sentio
