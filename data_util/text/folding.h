#pragma once

#include <string>
#include <string_view>

namespace sentio {

// Trims Unicode whitespace and invisible characters from both ends.
std::string_view trim_unicode(std::string_view text);

// Trimmed, case-folded and NFKC-normalised, so that "Ｔｅｘｔ " equals "text".
std::string fold(std::string_view text);

}  // namespace sentio
