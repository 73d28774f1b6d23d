#pragma once

#include <string>
#include <string_view>

namespace sentio {

// Without the spaces of any script, and invisible marks, at its ends.
std::string_view trim_unicode(std::string_view text);

// Trimmed, in lower case and in the plain forms of letters, so that "Ｔｅｘｔ " equals "text".
std::string fold(std::string_view text);

}  // namespace sentio
