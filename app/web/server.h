#pragma once

#include "app/web/http.h"
#include "getConfig/config.h"

namespace sentio {

// Serves until SIGINT or SIGTERM. `on_ready` receives the page's address. The handler runs on one thread of its own.
void serve(const ServerConfig& config, const Handler& handler, const std::function<void(const std::string&)>& on_ready);

}  // namespace sentio
