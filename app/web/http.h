#pragma once

#include <functional>
#include <string>
#include <string_view>

// HTTP as the routes see it, free of the server's library.
namespace sentio {

struct Request {
  std::string_view method;
  std::string_view path;
  std::string_view content_type;
  std::string_view body;
};

struct Response {
  int status = 200;
  std::string_view content_type = "application/json";
  std::string body = {};
  std::string_view allow = {};  // with status 405
};

using Handler = std::function<Response(const Request&)>;

// {"error", "error_type"}, as text-embeddings-inference gives them.
Response error_response(int status, std::string_view type, std::string_view message);

// The value of a field of a URL-encoded or multipart form; empty if it has none.
std::string form_field(const Request& request, std::string_view name);

}  // namespace sentio
