#pragma once

#include <memory>

#include "app/web/http.h"
#include "getConfig/config.h"

namespace sentio {

// HTTP on one thread, which waits on every connection: an idle or slow client costs no more than its socket.
class Server {
 public:
  // Takes the port. Throws InputError if it cannot, or if the address is not loopback and there is no API key.
  explicit Server(const ServerConfig& config);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  std::string address() const;

  // Serves until SIGINT or SIGTERM, and then finishes the requests in flight. It calls `on_ready` first.
  void run(Service& service, const std::function<void()>& on_ready);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace sentio
