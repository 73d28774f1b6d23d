#include "app/web/server.h"

#include <algorithm>
#include <chrono>
#include <list>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace urls = boost::urls;
using namespace std::chrono_literals;
using asio::awaitable;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using Parser = http::request_parser<http::string_body>;

constexpr auto kWithError = asio::as_tuple(asio::use_awaitable);

// The time to receive a request or send a reply, plus a second for each kMinBytesPerSecond of its size.
constexpr auto kTimeout = 30s;
constexpr size_t kMinBytesPerSecond = 256 << 10;

// While large bodies fill this much memory, further ones get 429. Small ones always pass.
constexpr size_t kMaxBytesHeld = size_t{512} << 20;
constexpr size_t kSmallBody = 64 << 10;

// Cookies are shared by every port of a host, so a browser also sends those of other local programs.
constexpr uint32_t kMaxHeaderBytes = 64 << 10;

constexpr rlim_t kMaxConnections = 10'000;

size_t raise_connection_limit() {
  constexpr rlim_t kOtherFiles = 64;
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::min(files.rlim_max, kMaxConnections + kOtherFiles);
  ::setrlimit(RLIMIT_NOFILE, &files);
  return std::max(files.rlim_cur, 2 * kOtherFiles) - kOtherFiles;
}

Request request_of(const Parser& parser, int socket) {
  const auto& message = parser.get();
  // A target that does not parse gets an empty path, which no route has.
  const auto parsed = urls::parse_origin_form(message.target());
  const urls::url_view target = parsed ? *parsed : urls::url_view();
  return {.method = message.method() == http::verb::head ? "GET" : message.method_string(),
          .path = target.encoded_path(),
          .content_type = message[http::field::content_type],
          .body = message.body(),
          .query = target.encoded_query(),
          .host = message[http::field::host],
          .origin = message[http::field::origin],
          .authorization = message[http::field::authorization],
          .is_abandoned = [socket] {
            pollfd state{.fd = socket, .events = POLLRDHUP, .revents = 0};
            return ::poll(&state, 1, 0) > 0;
          }};
}

http::response<http::string_body> to_message(Response response, bool keep_alive, bool head_only) {
  http::response<http::string_body> message(http::int_to_status(response.status), 11, std::move(response.body));
  message.set(http::field::content_type, response.content_type);
  message.set("Content-Security-Policy",
              "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
  message.set("X-Content-Type-Options", "nosniff");
  message.set(http::field::cache_control, "no-store");
  if (!response.allow.empty()) message.set(http::field::allow, response.allow);
  if (response.status == 401) message.set(http::field::www_authenticate, "Bearer");
  if (response.status == 429) message.set(http::field::retry_after, "1");
  message.keep_alive(keep_alive);
  message.prepare_payload();
  if (head_only) message.body().clear();
  return message;
}

struct Connection {
  enum class State : uint8_t { kIdle, kWaitingForClient, kBeingAnswered };

  tcp::socket socket;
  beast::flat_buffer buffer{2 * kSmallBody};
  State state = State::kIdle;
  Clock::time_point deadline = {};
  size_t bytes_held = 0;

  void set_state(State next, Clock::duration timeout, size_t bytes = 0) {
    state = next;
    deadline = Clock::now() + timeout + 1s * (bytes / kMinBytesPerSecond);
  }

  void close() {
    beast::error_code ignored;
    ignored = socket.close(ignored);
  }
};

}  // namespace

class Server::Listener {
 public:
  explicit Listener(const ServerConfig& config) {
    try {
      const tcp::endpoint endpoint = *tcp::resolver(network_).resolve(config.host, std::to_string(config.port)).begin();
      if (!endpoint.address().is_loopback() && config.api_key.empty()) {
        throw InputError("others can reach {}, so it needs an API key; set SENTIO_API_KEY, or api_key", config.host);
      }
      acceptor_ = tcp::acceptor(network_, endpoint);
    } catch (const boost::system::system_error& error) {
      throw InputError("cannot listen on {}, port {}: {}; choose another with --host or --port", config.host,
                       config.port, error.code().message());
    }
  }

  std::string address() const {
    const auto endpoint = acceptor_.local_endpoint();
    urls::url url;
    url.set_scheme_id(urls::scheme::http);
    url.set_host_address(endpoint.address().to_string());
    url.set_port_number(endpoint.port());
    url.set_path("/");
    return url.buffer();
  }

  void run(Service& service, const std::function<void()>& on_ready) {
    service_ = &service;
    asio::signal_set signals(network_, SIGINT, SIGTERM);
    signals.async_wait([&](auto...) {
      signals.clear();  // so that a second one ends the process at once
      is_stopping_ = true;
    });
    asio::co_spawn(network_, accept(), asio::detached);
    asio::co_spawn(network_, close_timed_out_connections(), asio::detached);
    on_ready();
    network_.run();
  }

 private:
  using ConnectionIterator = std::list<Connection>::iterator;

  awaitable<void> pause(Clock::duration time) { co_await asio::steady_timer(network_, time).async_wait(kWithError); }

  awaitable<void> accept() {
    const size_t max_connections = raise_connection_limit();
    for (;;) {
      auto [error, socket] = co_await acceptor_.async_accept(kWithError);
      if (error && !acceptor_.is_open()) co_return;
      if (error || connections_.size() >= max_connections) close_stalest();
      if (error) {
        co_await pause(10ms);
        continue;
      }
      const auto position = connections_.insert(connections_.end(), {std::move(socket)});
      position->set_state(Connection::State::kIdle, kTimeout);
      asio::co_spawn(network_, serve_connection(position),
                     [this, position](const std::exception_ptr& /*client went away*/) {
                       bytes_held_ -= position->bytes_held;
                       connections_.erase(position);
                     });
    }
  }

  // The list is in the order of the connections' last requests.
  void close_stalest() {
    const auto stalest = std::ranges::find_if(connections_, [](const Connection& connection) {
      return connection.socket.is_open() && connection.state != Connection::State::kBeingAnswered;
    });
    if (stalest != connections_.end()) stalest->close();
  }

  // One timer serves all connections. After a signal, requests on their way get one more tick to arrive.
  awaitable<void> close_timed_out_connections() {
    for (int ticks_since_stop = 0; ticks_since_stop < 2 || !connections_.empty();) {
      co_await pause(100ms);
      if (is_stopping_) ++ticks_since_stop;
      if (ticks_since_stop == 1) acceptor_.close();
      const auto now = Clock::now();
      for (auto& connection : connections_) {
        const bool is_idle_at_shutdown = ticks_since_stop > 1 && connection.state == Connection::State::kIdle;
        if (connection.state != Connection::State::kBeingAnswered &&
            (is_idle_at_shutdown || now > connection.deadline)) {
          connection.close();
        }
      }
    }
  }

  // Ends with an exception when either side closes the connection.
  awaitable<void> serve_connection(ConnectionIterator position) {
    Connection& connection = *position;
    connection.socket.set_option(tcp::no_delay(true));
    for (bool keep_alive = true; keep_alive;) {
      connection.set_state(Connection::State::kIdle, kTimeout);
      if (connection.buffer.size() == 0) {
        const size_t received =
            co_await connection.socket.async_read_some(connection.buffer.prepare(2048), asio::use_awaitable);
        connection.buffer.commit(received);
      }
      connections_.splice(connections_.end(), connections_, position);
      Parser parser;
      Response response;
      try {
        co_await read(connection, parser);
        connection.state = Connection::State::kBeingAnswered;
        response = co_await answer(request_of(parser, connection.socket.native_handle()));
      } catch (const Refusal& refusal) {
        response = refusal.response;
      }
      keep_alive = parser.is_done() && parser.keep_alive() && !is_stopping_;
      connection.set_state(Connection::State::kWaitingForClient, kTimeout, response.body.size());
      hold(connection, response.body.size());
      const bool head_only = parser.release().method() == http::verb::head;
      auto message = to_message(std::move(response), keep_alive, head_only);
      co_await http::async_write(connection.socket, message, asio::use_awaitable);
      hold(connection, 0);
    }
    // Closing with bytes unread would reset the connection before the client has read the reply.
    connection.socket.shutdown(tcp::socket::shutdown_send);
    connection.set_state(Connection::State::kIdle, 5s);
    connection.buffer.clear();
    for (;;) co_await connection.socket.async_read_some(connection.buffer.prepare(kSmallBody), asio::use_awaitable);
  }

  void hold(Connection& connection, size_t bytes) {
    bytes_held_ -= connection.bytes_held;
    connection.bytes_held = bytes > kSmallBody ? bytes : 0;
    bytes_held_ += connection.bytes_held;
  }

  // Throws Refusal. A refused request's body is not waited for.
  awaitable<void> read(Connection& connection, Parser& parser) {
    const auto check = [](beast::error_code error) {
      if (error == http::error::header_limit) {
        refuse(431, fmt::format("the headers are over the limit of {} KiB", kMaxHeaderBytes >> 10));
      }
      if (error) refuse(400, "this is not valid HTTP: " + error.message());
    };
    connection.set_state(Connection::State::kWaitingForClient, kTimeout);
    parser.header_limit(kMaxHeaderBytes);
    parser.body_limit(SIZE_MAX);
    check(std::get<0>(co_await http::async_read_header(connection.socket, connection.buffer, parser, kWithError)));
    parser.get().target(escape_for_url(parser.get().target()));
    const size_t limit = service_->admit(request_of(parser, -1));
    const auto check_size = [limit](size_t bytes) {
      if (bytes > limit) refuse(413, fmt::format("the body is over the limit of {} MiB", limit >> 20));
    };
    const size_t length = parser.content_length().value_or(0);
    check_size(length);
    connection.set_state(Connection::State::kWaitingForClient, kTimeout, length);
    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      const http::response<http::string_body> continue_response(http::status::continue_, 11);
      co_await http::async_write(connection.socket, continue_response, asio::use_awaitable);
    }
    if (length > kSmallBody) connection.buffer.reserve(kSmallBody);  // which is how much each read takes
    while (!parser.is_done()) {
      check(std::get<0>(co_await http::async_read_some(connection.socket, connection.buffer, parser, kWithError)));
      check_size(parser.get().body().size());
      hold(connection, parser.get().body().size());
      if (connection.bytes_held > 0 && bytes_held_ > kMaxBytesHeld) throw Refusal(overloaded());
    }
  }

  awaitable<Response> answer(Request request) {
    const auto start = [this, &request](auto resume) {
      service_->answer(request,
                       [this, shared = std::make_shared<decltype(resume)>(std::move(resume))](Response response) {
                         asio::post(network_, [resume = std::move(*shared), response = std::move(response)]() mutable {
                           resume(std::move(response));
                         });
                       });
    };
    co_return co_await asio::async_initiate<const asio::use_awaitable_t<>&, void(Response)>(start, asio::use_awaitable);
  }

  std::list<Connection> connections_;  // empty again before the network stops
  asio::io_context network_;
  tcp::acceptor acceptor_{network_};
  Service* service_ = nullptr;
  size_t bytes_held_ = 0;
  bool is_stopping_ = false;
};

Server::Server(const ServerConfig& config) : listener_(std::make_unique<Listener>(config)) {}

Server::~Server() = default;

std::string Server::address() const {
  return listener_->address();
}

void Server::run(Service& service, const std::function<void()>& on_ready) {
  listener_->run(service, on_ready);
}

}  // namespace sentio
