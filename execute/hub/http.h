#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

// The little of HTTP that downloading needs. The usual proxy variables apply.
namespace sentio::http {

struct Reply {
  long status = 0;                             // 0 if no reply came
  std::string error;                           // empty if the transfer succeeded
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string redirect;                        // as an absolute URL

  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
};

// Does not follow a redirect.
Reply head(const std::string& url, const std::string& token);

// Follows redirects, but takes the token to no other host. `receive` gets the body from byte `start` on.
Reply get(const std::string& url, const std::string& token, uint64_t start,
          const std::function<bool(std::string_view)>& receive);

// Why a request failed, with the server's own message if it gave one.
std::string cause_of(const Reply& reply);

// How long the server asks clients to wait, by RateLimit or Retry-After. Zero if it does not say.
std::chrono::seconds delay_asked(const Reply& reply);

// Empty if it is not set.
std::string environment(const char* name);

}  // namespace sentio::http
