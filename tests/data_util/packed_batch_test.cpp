#include "data_util/packed_batch.h"

#include <catch2/catch_test_macros.hpp>

namespace sentio {
namespace {

using Numbers = std::vector<int64_t>;

Windowing windowing(int length, const char* long_text) {
  ModelConfig config;
  config.sentence_size = length;
  config.long_text = long_text;
  return Windowing(config);
}

TEST_CASE("a long text is divided into like windows, or cut") {
  const std::vector<int32_t> text{1, 2, 3, 4, 5, 6, 7};
  PackedBatch batch;
  batch.add(text, windowing(3, "windows"));
  batch.add(text, windowing(3, "truncate"));
  CHECK(batch.tokens == std::vector{1, 2, 3, 4, 5, 6, 7, 1, 2, 3});
  CHECK(batch.positions == Numbers{0, 1, 0, 1, 0, 1, 2, 0, 1, 2});
  CHECK(batch.window_offsets == Numbers{0, 2, 4, 7, 10});
  CHECK(batch.text_offsets == Numbers{0, 7, 10});
}

TEST_CASE("each window gets the encoder's frame, within its length") {
  ModelConfig config;
  config.sentence_size = 4;
  PackedBatch batch;
  batch.add(std::vector{1, 2, 3}, Windowing(config, Frame{8, 9}));
  CHECK(batch.tokens == std::vector{8, 1, 9, 8, 2, 3, 9});
  CHECK(batch.positions == Numbers{0, 1, 2, 0, 1, 2, 3});
  CHECK(batch.window_offsets == Numbers{0, 3, 7});
}

TEST_CASE("texts are dealt into groups of like size, each text once") {
  CHECK(deal_by_tokens({1, 9, 4, 6}, 100, 2) == std::vector<Numbers>{{1, 0}, {3, 2}});
  CHECK(deal_by_tokens({5, 5, 5, 5}, 6, 1).size() == 4);
  CHECK(deal_by_tokens({0, 0}, 100, 8) == std::vector<Numbers>{{0}, {1}});
  CHECK(deal_by_tokens({}, 100, 2).empty());
}

}  // namespace
}  // namespace sentio
