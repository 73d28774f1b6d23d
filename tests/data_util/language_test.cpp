#include "data_util/text/language.h"

#include <catch2/catch_test_macros.hpp>

namespace sentio {
namespace {

TEST_CASE("a text's language is that of its grammar, and not of the names in it") {
  for (const char* text : {"好", "iPhone Pro 差", "app闪退", "沒有特別的想法", "iPhone 15 Pro Max 很差",
                           "太慢了 https://example.com/a/b/c/d/e/f/g"}) {
    CAPTURE(text);
    CHECK(is_chinese(text));
  }
  for (const char* text : {"", "👍", "ok", "Loved the 宫保鸡丁", "Terrible 小笼包, never again",
                           "The 麻婆豆腐 was great", "Great app, highly recommend! 谢谢"}) {
    CAPTURE(text);
    CHECK_FALSE(is_chinese(text));
  }
}

}  // namespace
}  // namespace sentio
