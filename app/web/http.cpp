#include "app/web/http.h"

#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "getConfig/strings.h"

namespace sentio {
namespace {

std::string url_decode(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i] == '+' ? ' ' : text[i];
    if (text[i] == '%' && i + 2 < text.size()) {
      uint8_t escaped = 0;
      if (std::from_chars(&text[i + 1], &text[i + 1] + 2, escaped, 16).ptr == &text[i + 1] + 2) {
        byte = escaped;
        i += 2;
      }
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

// The body's first line is its boundary.
std::string multipart_field(std::string_view body, std::string_view name) {
  const size_t start = body.find("\r\n\r\n", body.find(fmt::format("; name=\"{}\"", name)));
  if (start == std::string_view::npos) return {};
  const auto value = body.substr(start + 4);
  return std::string(value.substr(0, value.find(fmt::format("\r\n{}", body.substr(0, body.find('\r'))))));
}

}  // namespace

Response error_response(int status, std::string_view type, std::string_view message) {
  const nlohmann::json error{{"error", message}, {"error_type", type}};
  return {.status = status, .body = error.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

std::string form_field(const Request& request, std::string_view name) {
  if (request.content_type.starts_with("multipart/form-data")) return multipart_field(request.body, name);
  for (const auto field : split(request.body, '&')) {
    if (field.starts_with(fmt::format("{}=", name))) return url_decode(field.substr(name.size() + 1));
  }
  return {};
}

}  // namespace sentio
