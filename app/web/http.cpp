#include "app/web/http.h"

#include <array>

#include <boost/url/decode.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <spdlog/spdlog.h>

#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace urls = boost::urls;

std::string decode_form_value(std::string_view value) {
  urls::encoding_opts options;
  options.space_as_plus = true;
  auto decoded = urls::decode(value, options);
  if (!decoded) decoded = urls::decode(escape_for_url(value), options);  // it has a stray %
  return std::move(decoded).value();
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

std::string escape_for_url(std::string_view text) {
  static constexpr auto kAllowed = urls::pchars + '/' + '?';
  std::string escaped;
  escaped.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_escape = text[i] == '%' && urls::make_pct_string_view(text.substr(i, 3)).has_value();
    if (starts_escape || kAllowed(text[i])) {
      escaped += text[i];
    } else {
      std::array<char, 3> escape{};
      urls::encode(escape.data(), escape.size(), text.substr(i, 1), kAllowed);
      escaped.append(escape.data(), escape.size());
    }
  }
  return escaped;
}

std::string query_field(std::string_view query, std::string_view name) {
  const std::string prefix = fmt::format("{}=", name);
  // Unlike Boost's parse_query, split() drops raw whitespace around a field, such as a body's final newline.
  for (const auto field : split(query, '&')) {
    if (field.starts_with(prefix)) return decode_form_value(field.substr(prefix.size()));
  }
  return {};
}

std::string form_field(const Request& request, std::string_view name) {
  const bool is_multipart = request.content_type.starts_with("multipart/form-data");
  return is_multipart ? multipart_field(request.body, name) : query_field(request.body, name);
}

}  // namespace sentio
