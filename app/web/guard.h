#pragma once

#include <set>

#include "app/web/http.h"
#include "getConfig/config.h"

namespace sentio {

// Who may use a server. Its checks throw Refusal.
class Guard {
 public:
  explicit Guard(const ServerConfig& config);

  // Any web page can make its visitor's browser call us, or point a name of its own at our address.
  void check_host_and_origin(const Request& request) const;

  void check_key(const Request& request) const;

 private:
  std::string key_;
  std::set<std::string> own_names_;
  std::set<std::string> allowed_names_;
};

}  // namespace sentio
