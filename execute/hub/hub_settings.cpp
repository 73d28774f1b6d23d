#include "execute/hub/hub_settings.h"

#include <fstream>

#include "execute/hub/http.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using http::environment;

std::string setting(const char* name, const std::string& fallback) {
  const std::string value = environment(name);
  return value.empty() ? fallback : value;
}

// No shell expands a ~ that comes from a Dockerfile, a unit file or between quotes.
Path path_setting(const char* name, const Path& fallback) {
  std::string path = setting(name, fallback);
  if (path == "~" || path.starts_with("~/")) return environment("HOME") + path.substr(1);
  return path;
}

std::string offline_variable() {
  const char* name = environment("HF_HUB_OFFLINE").empty() ? "TRANSFORMERS_OFFLINE" : "HF_HUB_OFFLINE";
  const std::string value = lower_case(environment(name));
  const bool is_on = value == "1" || value == "on" || value == "yes" || value == "true";
  return is_on ? name : "";
}

}  // namespace

HubSettings read_hub_settings() {
  const Path home = path_setting("HF_HOME", path_setting("XDG_CACHE_HOME", "~/.cache") / "huggingface");
  std::string endpoint = setting("HF_ENDPOINT", "https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return {.endpoint = endpoint,
          .token = setting("HF_TOKEN", first_word_of(path_setting("HF_TOKEN_PATH", home / "token"))),
          .cache = path_setting("HF_HUB_CACHE", home / "hub"),
          .offline_variable = offline_variable()};
}

std::string first_word_of(const Path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace sentio
