#include "execute/hub/hub_hosts.h"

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

TEST_CASE("the token does not follow a mirror from HTTPS to HTTP") {
  CHECK_FALSE(is_on_hub("http://mirror.example/a", "https://mirror.example"));
}

}  // namespace
}  // namespace sentio
