#pragma once

#include <string>

#include "getConfig/config.h"

namespace sentio {

struct Download {
  std::string name;  // for messages
  std::string url;
  std::string token;
  uint64_t size = 0;
  std::string digest;  // SHA-256, or git's SHA-1
};

inline constexpr int kAttempts = 5;

// Sleeps for longer after each failed attempt.
void wait_to_retry(int attempt);

// Fetches the file to `path`, going on from `path`.incomplete, and checks it. Throws if it cannot.
void download(const Download& file, const Path& path);

}  // namespace sentio
