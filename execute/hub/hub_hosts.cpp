#include "execute/hub/hub_hosts.h"

#include "getConfig/strings.h"

namespace sentio {
namespace {

// The scheme, host and port, less a port that is the scheme's default.
std::string origin_of(std::string_view url) {
  const size_t slashes = url.find("//");
  if (slashes == std::string_view::npos) return "";
  std::string origin = lower_case(url.substr(0, url.find_first_of("/?#", slashes + 2)));
  const std::string_view default_port = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.ends_with(default_port)) origin.resize(origin.size() - default_port.size());
  return origin;
}

}  // namespace

bool is_on_hub(std::string_view url, std::string_view endpoint) {
  const std::string origin = origin_of(url);
  if (origin.empty()) return false;
  if (origin == "https://huggingface.co" || origin == "https://hf.co") return true;
  const std::string home = origin_of(endpoint);
  const bool is_upgrade = home.starts_with("http:") && origin == "https" + home.substr(4);
  return origin == home || is_upgrade;
}

}  // namespace sentio
