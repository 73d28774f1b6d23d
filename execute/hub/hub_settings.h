#pragma once

#include <string>

#include "getConfig/config.h"

namespace sentio {

// What the environment says, by the variables that Hugging Face's own tools read.
struct HubSettings {
  std::string endpoint;  // with no slash at its end
  std::string token;
  Path cache;
  std::string offline_variable;  // the one that forbids requests, if any does
};

HubSettings read_hub_settings();

// Empty if the file cannot be read.
std::string first_word_of(const Path& file);

}  // namespace sentio
