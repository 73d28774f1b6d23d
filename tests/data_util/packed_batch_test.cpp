#include "data_util/batch/packed_batch.h"

#include <catch2/catch_test_macros.hpp>

namespace sentio {
namespace {

using Numbers = std::vector<int64_t>;

Windowing windowing(int length, LongText long_text) {
  ModelConfig config;
  config.sentence_size = length;
  config.long_text = long_text;
  return Windowing(config);
}

TEST_CASE("a long text is divided into like windows, or cut") {
  const std::vector<int32_t> text{1, 2, 3, 4, 5, 6, 7};
  PackedBatch batch;
  batch.add(text, windowing(3, LongText::kWindows));
  batch.add(text, windowing(3, LongText::kTruncate));
  CHECK(batch.tokens == std::vector{1, 2, 3, 4, 5, 6, 7, 1, 2, 3});
  CHECK(batch.positions == Numbers{0, 1, 0, 1, 0, 1, 2, 0, 1, 2});
  CHECK(batch.window_offsets == Numbers{0, 2, 4, 7, 10});
  CHECK(batch.text_offsets == Numbers{0, 7, 10});
}

TEST_CASE("each window gets the encoder's special tokens, within its length") {
  ModelConfig config;
  config.sentence_size = 4;
  PackedBatch batch;
  batch.add(std::vector{1, 2, 3}, Windowing(config, SpecialTokens{8, 9}));
  CHECK(batch.tokens == std::vector{8, 1, 9, 8, 2, 3, 9});
  CHECK(batch.positions == Numbers{0, 1, 2, 0, 1, 2, 3});
  CHECK(batch.window_offsets == Numbers{0, 3, 7});
}

TEST_CASE("a text's targets share one pass, unless each needs its own window or mark") {
  const std::vector<int32_t> text{1, 2, 3, 4, 5, 6, 7};
  const std::vector<Input> inputs{{text, {0, 1}}, {text, {4, 6}}};
  const auto pack = [&](int length, bool marks) {
    ModelConfig config;
    config.sentence_size = length;
    config.mark_target = marks;
    PackedBatch batch;
    batch.add(inputs, Windowing(config, SpecialTokens{8, 9}));
    REQUIRE(batch.targets.size() == 2);
    CHECK(batch.tokens[batch.targets[0].begin] == 1);
    CHECK(std::vector(&batch.tokens[batch.targets[1].begin], &batch.tokens[batch.targets[1].end]) == std::vector{5, 6});
    return batch;
  };
  CHECK(pack(9, false).texts() == 1);
  CHECK(pack(9, true).texts() == 2);
  CHECK(pack(6, false).tokens == std::vector{8, 1, 2, 3, 4, 9, 8, 4, 5, 6, 7, 9});
  CHECK(pack(9, false).with_targets_as_texts().text_offsets == Numbers{0, 9, 12, 16});
  CHECK(starts_of_texts(std::vector<Input>{inputs[0], inputs[1], {text}, {text}}) == Numbers{0, 2, 3, 4});
}

TEST_CASE("texts are divided into groups of like size, each text once") {
  CHECK(group_by_tokens({1, 9, 4, 6}, 100, 2) == std::vector<Numbers>{{1, 0}, {3, 2}});
  CHECK(group_by_tokens({5, 5, 5, 5}, 6, 1).size() == 4);
  CHECK(group_by_tokens({0, 0}, 100, 8) == std::vector<Numbers>{{0}, {1}});
  CHECK(group_by_tokens({}, 100, 2).empty());
}

}  // namespace
}  // namespace sentio
