#pragma once

#include <string_view>

namespace sentio {

// The simplified form of a word that is one traditional Chinese character. Any other word comes back as it is.
std::string_view simplified(std::string_view word);

}  // namespace sentio
