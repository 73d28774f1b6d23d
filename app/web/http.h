#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

// HTTP as the routes see it, free of the server's library.
namespace sentio {

// It stays valid until it has been answered.
struct Request {
  std::string_view method;
  std::string_view path;
  std::string_view content_type = {};
  std::string_view body = {};
  std::string_view query = {};
  std::string_view host = {};
  std::string_view origin = {};
  std::string_view authorization = {};
  std::function<bool()> is_abandoned = [] { return false; };
};

struct Response {
  int status = 200;
  std::string_view content_type = "application/json";
  std::string body = {};
  std::string_view allow = {};       // with status 405
  std::string_view error_type = {};  // as in the body
};

// Called once, from any thread.
using Reply = std::function<void(Response)>;

// What a server serves. Both methods run on its one thread, and so must not block.
class Service {
 public:
  virtual ~Service() = default;

  // From the headers alone: the most bytes that the body may have. Throws Refusal.
  virtual size_t admit(const Request& request) = 0;

  virtual void answer(const Request& request, const Reply& reply) = 0;
};

Response json_response(const nlohmann::json& body);

// {"error", "error_type"}, as text-embeddings-inference gives them. `type` must be a literal.
Response error_response(int status, std::string_view type, std::string_view message);

// Thrown to answer a request with an error.
struct Refusal : std::exception {
  explicit Refusal(Response reply) : response(std::move(reply)) {}
  Response response;
};

[[noreturn]] void refuse(int status, std::string_view message);
[[noreturn]] void refuse_as_empty(std::string_view what);
Response overloaded();

// The answer to the exception that is being handled.
Response response_to_exception();

// What `make` returns, or else the answer to what it throws.
Response guarded(const std::function<Response()>& make);

// Throws Refusal if the text is not JSON.
nlohmann::json parse_json(std::string_view text);

// Percent-encodes what clients send raw but a path or query may not hold: spaces, UTF-8, a stray %. Valid escapes stay.
std::string escape_for_url(std::string_view text);

// The value of a field of a query, or of a URL-encoded or multipart form; empty if it has none.
std::string query_field(std::string_view query, std::string_view name);
std::string form_field(const Request& request, std::string_view name);

}  // namespace sentio
