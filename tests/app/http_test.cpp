#include "app/web/http.h"

#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "app/web/guard.h"

namespace sentio {
namespace {

bool passes_guard(std::string_view host, std::string_view origin = "") {
  ServerConfig config;
  config.allowed_hosts = "my_app.example, Reviews.example:8443, not a host";
  try {
    Guard(config).check_host_and_origin({.method = "GET", .path = "/", .host = host, .origin = origin});
    return true;
  } catch (const Refusal& refusal) {
    CHECK(refusal.response.status == 403);
    return false;
  }
}

TEST_CASE("a form field may be percent-encoded, raw, or both") {
  const auto [body, value] = GENERATE(table<std::string, std::string>({
      {"msg=very+good%2C%20100%25+%E5%a5%BD", "very good, 100% 好"},
      {"msg=very good, 100% 好", "very good, 100% 好"},
      {"msg=100%", "100%"},
      {"msg=%4", "%4"},
      {"msg=%%41%zz", "%A%zz"},
      {"msg=1%2B1=2 #[a]?", "1+1=2 #[a]?"},
      {"msg=good\n", "good"},
      {"a=%&msg&msg=first&msg=second", "first"},
      {"msg=", ""},
      {"other_msg=good", ""},
      {"", ""},
  }));
  CAPTURE(body);
  CHECK(form_field({.method = "POST", .path = "/", .body = body}, "msg") == value);
}

TEST_CASE("escaping a request target keeps the values of its query") {
  CHECK(escape_for_url("/a?name=好 %41%#&b=c+d") == "/a?name=%E5%A5%BD%20%41%25%23&b=c+d");
  CHECK(query_field("name=评论 100%.csv", "name") == "评论 100%.csv");
  CHECK(query_field(escape_for_url("name=评论 100%.csv"), "name") == "评论 100%.csv");
}

TEST_CASE("the Host header may be a local name, an allowed name or an IP address") {
  const char* host = GENERATE("", "LocalHost:8808", "my_app.localhost", "my_app.example:8808", "reviews.example",
                              "127.0.0.1:8808", "[::1]", "[::1]:8808");
  CAPTURE(host);
  CHECK(passes_guard(host));
}

TEST_CASE("any other Host header is refused") {
  const char* host = GENERATE("other.example", "127.0.0.1.other.example", "localhost.other.example", "user@localhost",
                              "localhost:80@other.example", "localhost:x", "localhost/a", "local%68ost", "[::1",
                              "[localhost]", "not a host");
  CAPTURE(host);
  CHECK_FALSE(passes_guard(host));
}

TEST_CASE("the Origin header may be the server itself or an allowed name") {
  const char* origin = GENERATE("http://localhost:8808", "HTTP://LOCALHOST:8808", "https://my_app.example:3000");
  CAPTURE(origin);
  CHECK(passes_guard("localhost:8808", origin));
}

TEST_CASE("any other Origin header is refused") {
  const char* origin =
      GENERATE("null", "localhost:8808", "http://localhost", "http://localhost:8808/", "http://localhost:8808?a",
               "http://user@localhost:8808", "https://reviews.example:1@other.example", "http://127.0.0.1:8808",
               "file://", "http://[::1");
  CAPTURE(origin);
  CHECK_FALSE(passes_guard("localhost:8808", origin));
}

}  // namespace
}  // namespace sentio
