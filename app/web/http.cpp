#include "app/web/http.h"

#include <charconv>

#include <spdlog/spdlog.h>

#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "getConfig/input_error.h"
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

Response json_response(const nlohmann::json& body) {
  return {.body = to_text(body)};
}

Response error_response(int status, std::string_view type, std::string_view message) {
  return {
      .status = status, .body = to_text(nlohmann::json{{"error", message}, {"error_type", type}}), .error_type = type};
}

void refuse(int status, std::string_view message) {
  throw Refusal(error_response(status, "Validation", message));
}

void refuse_as_empty(std::string_view what) {
  throw Refusal(error_response(400, "Empty", fmt::format("{} is empty", what)));
}

Response overloaded() {
  return error_response(429, "Overloaded", "the server is overloaded; try again in a moment");
}

Response response_to_exception() {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return refusal.response;
  } catch (const InputError& error) {
    return error_response(422, "Validation", error.what());
  } catch (const nlohmann::json::exception& error) {
    return error_response(422, "Validation", fmt::format("the body has the wrong shape: {}", error.what()));
  } catch (const std::exception& error) {
    spdlog::error("A request failed: {}", explain_failure(error));
    return error_response(424, "Backend", "the model could not answer; the server's log says why");
  }
}

Response guarded(const std::function<Response()>& make) {
  try {
    return make();
  } catch (...) {
    return response_to_exception();
  }
}

nlohmann::json parse_json(std::string_view text) {
  auto parsed = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (parsed.is_discarded()) refuse(400, "the body is not valid JSON in UTF-8");
  return parsed;
}

std::string query_field(std::string_view query, std::string_view name) {
  for (const auto field : split(query, '&')) {
    if (field.starts_with(fmt::format("{}=", name))) return url_decode(field.substr(name.size() + 1));
  }
  return {};
}

std::string form_field(const Request& request, std::string_view name) {
  const bool is_multipart = request.content_type.starts_with("multipart/form-data");
  return is_multipart ? multipart_field(request.body, name) : query_field(request.body, name);
}

}  // namespace sentio
