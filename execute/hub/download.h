#pragma once

#include <string>

#include "execute/hub/http.h"
#include "getConfig/config.h"

namespace sentio {

struct Download {
  std::string name;  // for messages
  std::string url;
  std::string token;
  uint64_t size = 0;   // 0 if only the GET will tell
  std::string digest;  // SHA-256, or git's SHA-1
};

inline constexpr int kAttempts = 5;

// Sleeps as long as the reply asks, or else longer after each failed attempt. Throws if it asks for too long.
void wait_to_retry(int attempt, const http::Reply& reply);

// Fetches the file to `path`, resuming from `path`.incomplete, and checks it. Throws if it cannot.
void download(const Download& file, const Path& path);

}  // namespace sentio
