#pragma once

#include <string>
#include <string_view>

namespace sentio {

// A file that the build compiles in, by its path in the project: the page, the sample, or starter's adapters. Empty if
// there is none.
std::string_view embedded_file(std::string_view path);

inline std::string_view web_template(std::string_view name) {
  return embedded_file(std::string("web_templates/") += name);
}

}  // namespace sentio
