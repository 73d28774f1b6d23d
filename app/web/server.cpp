// One thread waits on every connection, so an idle or slow client costs no more than its socket.
#include "app/web/server.h"

#include <array>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <spdlog/spdlog.h>

#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Message = http::request<http::string_body>;

constexpr size_t kLargestBody = size_t{2} << 20;
constexpr auto kPatience = std::chrono::seconds(30);  // for each request to arrive, and each reply to leave
constexpr auto kWithError = asio::as_tuple(asio::use_awaitable);

// Any web page can point a name of its own at 127.0.0.1, and then read our answers as if they were its own.
bool names_this_machine(std::string_view host) {
  const auto name =
      lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':')));
  beast::error_code not_an_address;
  asio::ip::make_address(name, not_an_address);
  return !not_an_address || name.empty() || name == "localhost" || name.ends_with(".localhost");
}

http::response<http::string_body> to_message(Response response, bool keep_alive, bool head_only) {
  http::response<http::string_body> message(http::int_to_status(response.status), 11, std::move(response.body));
  message.set(http::field::content_type, response.content_type);
  message.set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
  message.set("X-Content-Type-Options", "nosniff");
  if (!response.allow.empty()) message.set(http::field::allow, response.allow);
  message.keep_alive(keep_alive);
  message.prepare_payload();
  if (head_only) message.body().clear();
  return message;
}

class Server {
 public:
  Server(const ServerConfig& config, const Handler& handler) : handler_(handler) {
    try {
      const auto found = tcp::resolver(network_).resolve(config.host, std::to_string(config.port));
      acceptor_ = tcp::acceptor(network_, found.begin()->endpoint());
    } catch (const boost::system::system_error& error) {
      throw InputError("cannot listen on {}, port {}: {}; choose another with --host or --port", config.host,
                       config.port, error.code().message());
    }
    is_private_ = acceptor_.local_endpoint().address().is_loopback();
    if (!is_private_) spdlog::warn("Anyone who can reach {} can use this model", config.host);
    signals_.async_wait([this](auto...) { network_.stop(); });
  }

  std::string address() const {
    const auto endpoint = acceptor_.local_endpoint();
    const auto host = endpoint.address().to_string();
    return fmt::format("http://{}:{}/", endpoint.address().is_v6() ? "[" + host + "]" : host, endpoint.port());
  }

  void run() {
    asio::co_spawn(network_, accept(), asio::detached);
    network_.run();
  }

 private:
  asio::awaitable<void> accept() {
    for (;;) {
      auto [error, socket] = co_await acceptor_.async_accept(kWithError);
      if (error) {  // out of descriptors, until some connections end
        co_await asio::steady_timer(network_, std::chrono::milliseconds(50)).async_wait(kWithError);
        continue;
      }
      asio::co_spawn(network_, converse(beast::tcp_stream(std::move(socket))), asio::detached);
    }
  }

  // Ends, by an exception that nobody needs to see, when the client goes away or falls silent.
  asio::awaitable<void> converse(beast::tcp_stream stream) {
    stream.socket().set_option(tcp::no_delay(true));
    beast::flat_buffer buffer;
    for (bool keep_alive = true; keep_alive;) {
      http::request_parser<http::string_body> parser;
      parser.body_limit(kLargestBody);
      const auto error = co_await read(stream, buffer, parser);
      if (error == http::error::end_of_stream || error == beast::error::timeout) co_return;
      const Message& request = parser.get();
      Response response;
      if (error == http::error::body_limit) {
        response = error_response(413, "Validation", fmt::format("the body is over {} bytes", kLargestBody));
      } else if (error) {
        response = error_response(400, "Validation", "this is not valid HTTP: " + error.message());
      } else {
        response = co_await asio::co_spawn(worker_, answer(request), asio::use_awaitable);
      }
      keep_alive = !error && request.keep_alive();
      auto message = to_message(std::move(response), keep_alive, request.method() == http::verb::head);
      stream.expires_after(kPatience);
      co_await http::async_write(stream, message, asio::use_awaitable);
    }
    // Closing with bytes unread would reset the connection before the client has read the reply.
    stream.socket().shutdown(tcp::socket::shutdown_send);
    stream.expires_after(std::chrono::seconds(2));
    for (std::array<char, 4096> unread{};;) co_await stream.async_read_some(asio::buffer(unread), asio::use_awaitable);
  }

  static asio::awaitable<beast::error_code> read(beast::tcp_stream& stream, beast::flat_buffer& buffer,
                                                 http::request_parser<http::string_body>& parser) {
    stream.expires_after(kPatience);
    const auto [error, size] = co_await http::async_read_header(stream, buffer, parser, kWithError);
    if (error) co_return error;
    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      const http::response<http::string_body> go_on(http::status::continue_, 11);
      co_await http::async_write(stream, go_on, asio::use_awaitable);
    }
    co_return std::get<0>(co_await http::async_read(stream, buffer, parser, kWithError));
  }

  asio::awaitable<Response> answer(const Message& request) const {
    if (is_private_ && !names_this_machine(request[http::field::host])) {
      co_return error_response(403, "Validation", "the Host header must be localhost or an IP address");
    }
    const std::string_view target = request.target();
    const std::string_view method = request.method() == http::verb::head ? "GET" : request.method_string();
    try {
      co_return handler_(
          {method, target.substr(0, target.find('?')), request[http::field::content_type], request.body()});
    } catch (const std::exception& error) {
      spdlog::error("A request failed: {}", error.what());
      co_return error_response(424, "Backend", "the model could not answer; the server's log says why");
    }
  }

  const Handler& handler_;
  asio::io_context network_;
  tcp::acceptor acceptor_{network_};
  asio::signal_set signals_{network_, SIGINT, SIGTERM};
  asio::thread_pool worker_{1};
  bool is_private_ = true;
};

}  // namespace

void serve(const ServerConfig& config, const Handler& handler,
           const std::function<void(const std::string&)>& on_ready) {
  Server server(config, handler);
  on_ready(server.address());
  server.run();
}

}  // namespace sentio
