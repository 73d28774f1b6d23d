#pragma once

#include <string_view>

namespace sentio {

// Whether `url` is at `endpoint`, or at one of the Hub's own hosts over HTTPS. Only such a URL gets the token, and only
// a redirect to one is followed when asking about a file. The hosts that store large files are not among them.
bool is_on_hub(std::string_view url, std::string_view endpoint);

}  // namespace sentio
