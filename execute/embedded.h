#pragma once

#include <string_view>

namespace sentio {

// The content of a file of web_templates/, which the build compiles in; empty if there is none of that name.
std::string_view web_template(std::string_view name);

}  // namespace sentio
