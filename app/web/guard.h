#pragma once

#include <set>

#include "app/web/http.h"
#include "getConfig/config.h"

namespace sentio {

// Who may use a server. Its checks throw Refusal.
class Guard {
 public:
  explicit Guard(const ServerConfig& config);

  // Against cross-site requests and DNS rebinding, which any web page can try through its visitor's browser.
  void check_host_and_origin(const Request& request) const;

  void check_key(const Request& request) const;

 private:
  bool allows_host(std::string_view host) const;
  bool allows_origin(std::string_view origin, std::string_view host) const;

  std::string key_;
  std::set<std::string> own_names_;
  std::set<std::string> allowed_names_;
};

}  // namespace sentio
