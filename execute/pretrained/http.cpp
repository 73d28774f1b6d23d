#include "execute/pretrained/http.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include <curl/curl.h>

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
  for (curl_header* one = nullptr; (one = curl_easy_nextheader(handle.get(), CURLH_HEADER, -1, one)) != nullptr;) {
    reply.headers[lower_case(one->name)] = one->value;
  }
  return reply;
}

size_t pass_on(char* bytes, size_t /*width*/, size_t count, void* receiver) {
  return (*static_cast<const Receiver*>(receiver))({bytes, count}) ? count : 0;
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
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, pass_on);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEDATA, &receive);
  return perform(handle);
}

std::string origin_of(const std::string& url) {
  return lower_case(url.substr(0, url.find_first_of("/?#", url.find("//") + 2)));
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return value ? value : "";
}

}  // namespace sentio::http
