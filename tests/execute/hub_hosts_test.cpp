#include "execute/hub/hub_hosts.h"

#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

namespace sentio {
namespace {

constexpr std::string_view kMirror = "http://mirror.example/models";

TEST_CASE("the endpoint and the Hub's own hosts are followed, with the token") {
  const char* url = GENERATE("http://mirror.example/a", "http://MIRROR.example:80/a", "https://mirror.example/a",
                             "https://huggingface.co/a", "https://huggingface.co:443/a", "https://hf.co?a");
  CAPTURE(url);
  CHECK(is_on_hub(url, kMirror));
}

TEST_CASE("no other host gets the token") {
  const char* url = GENERATE("", "/a", "http://huggingface.co/a", "https://cdn-lfs.huggingface.co/a",
                             "https://cas-bridge.xethub.hf.co/a", "https://huggingface.co.other.example/a",
                             "https://huggingface.co@other.example/a", "https://other.example/https://hf.co",
                             "https://huggingface.co:8443/a", "http://mirror.example:81/a");
  CAPTURE(url);
  CHECK_FALSE(is_on_hub(url, kMirror));
}

TEST_CASE("raw characters after the host do not stop a redirect") {
  const char* url = GENERATE("https://hf.co/a?etag=\"b\"", "https://hf.co/a b/好", "https://hf.co/100%?a[0]=b|c");
  CAPTURE(url);
  CHECK(is_on_hub(url, kMirror));
}

TEST_CASE("a malformed or disguised host does not get the token") {
  const char* url = GENERATE("https://hf.co\\@other.example/a", "https://hf.co:x/a", "https://hf%2Eco/a", "https:hf.co",
                             "//hf.co/a", "https://user@hf.co/a", "https://[hf.co]/a");
  CAPTURE(url);
  CHECK_FALSE(is_on_hub(url, kMirror));
}

TEST_CASE("a mirror may have an underscore, an IPv6 address or a password") {
  const std::string mirror = GENERATE("http://my_mirror:8080", "http://[::1]:8080", "https://me:secret@mirror.example");
  CAPTURE(mirror);
  CHECK(is_on_hub(mirror + "/a", mirror));
}

TEST_CASE("the token does not follow a mirror from HTTPS to HTTP") {
  CHECK_FALSE(is_on_hub("http://mirror.example/a", "https://mirror.example"));
}

}  // namespace
}  // namespace sentio
