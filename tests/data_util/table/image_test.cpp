#include "data_util/table/read/image.h"

#include <catch2/catch_test_macros.hpp>

namespace sentio::tables {
namespace {

TEST_CASE("lines are joined as the text would have been typed") {
  CHECK(join_lines({{"房 间 很 干 净 ，"}, {"送 了 2 杯 iced"}, {"tea 很 好"}}).text ==
        "房间很干净，送了2杯iced tea很好");
  CHECK(join_lines({{"a well-"}, {"known  place -"}, {"not"}, {"good"}}).text == "a well-known place - not good");
}

TEST_CASE("the phone's and the app's own lines are left out, and named") {
  const auto found = join_lines({{"9:41        5G 80%"},
                                 {"Mary", 95, 0.5},
                                 {"女 女", 20},
                                 {"2024-05-08"},
                                 {"We waited from 7:30 on 2024-05-07."},
                                 {"Bad"}});
  CHECK(found.text == "We waited from 7:30 on 2024-05-07. Bad");
  CHECK(found.left_out.size() == 4);
}

TEST_CASE("a text that starts as an image does is still a text") {
  CHECK_FALSE(is_image("BMW makes fine cars, and dear ones"));
  CHECK_FALSE(is_image("RIFF"));
}

}  // namespace
}  // namespace sentio::tables
