#include "execute/hub/http.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <memory>

#include <curl/curl.h>
#include <fmt/format.h>

#include "getConfig/strings.h"

namespace sentio::http {
namespace {

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using Receiver = std::function<bool(std::string_view)>;

Handle request_for(const std::string& url, const std::string& token) {
  Handle handle(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, "sentio");
  set(CURLOPT_ACCEPT_ENCODING, "identity");
  set(CURLOPT_CONNECTTIMEOUT, 10L);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, 60L);
  if (!token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  // The library brings certificates of its own, which lack any that an employer or a proxy installed.
  if (std::filesystem::exists("/etc/ssl/certs")) set(CURLOPT_CAPATH, "/etc/ssl/certs");
  if (const auto bundle = environment("SSL_CERT_FILE"); !bundle.empty()) set(CURLOPT_CAINFO, bundle.c_str());
  return handle;
}

Reply perform(const Handle& handle) {
  Reply reply;
  if (const CURLcode code = curl_easy_perform(handle.get()); code != CURLE_OK) reply.error = curl_easy_strerror(code);
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  const char* redirect = nullptr;
  curl_easy_getinfo(handle.get(), CURLINFO_REDIRECT_URL, &redirect);
  if (redirect) reply.redirect = redirect;
  curl_header* header = curl_easy_nextheader(handle.get(), CURLH_HEADER, -1, nullptr);
  while (header) {
    reply.headers[lower_case(header->name)] = header->value;
    header = curl_easy_nextheader(handle.get(), CURLH_HEADER, -1, header);
  }
  return reply;
}

size_t write_callback(char* bytes, size_t /*width*/, size_t count, void* receiver) {
  const Receiver& receive = *static_cast<const Receiver*>(receiver);
  const bool is_accepted = receive({bytes, count});
  return is_accepted ? count : 0;
}

std::chrono::seconds seconds_in(std::string_view digits) {
  uint32_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return std::chrono::seconds(count);
}

}  // namespace

Reply head(const std::string& url, const std::string& token) {
  const auto handle = request_for(url, token);
  curl_easy_setopt(handle.get(), CURLOPT_NOBODY, 1L);
  return perform(handle);
}

Reply get(const std::string& url, const std::string& token, uint64_t start, const Receiver& receive) {
  const auto handle = request_for(url, token);
  curl_easy_setopt(handle.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(start));
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, write_callback);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEDATA, &receive);
  return perform(handle);
}

std::string cause_of(const Reply& reply) {
  if (reply.status < 400 && !reply.error.empty()) return reply.error;
  const std::string message = printable(reply.header("x-error-message"));
  return fmt::format("status {}{}{}", reply.status, message.empty() ? "" : ": ", message);
}

std::chrono::seconds delay_asked(const Reply& reply) {
  // Such as: "resolvers";r=0;t=55, for no request left until 55 seconds from now. Every reply may have one.
  const std::string limit = reply.header("ratelimit");
  const auto fields = split(limit, ';');
  if (reply.status == 429 && std::ranges::contains(fields, "r=0")) {
    for (const auto field : fields) {
      if (field.starts_with("t=")) return seconds_in(field.substr(2));
    }
  }
  const std::string after = reply.header("retry-after");
  if (after.find_first_not_of("0123456789") == std::string::npos) return seconds_in(after);
  const time_t date = curl_getdate(after.c_str(), nullptr);
  return std::chrono::seconds(std::max<time_t>(0, date - std::time(nullptr)));
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return value ? value : "";
}

}  // namespace sentio::http
