#include "data_util/text/passages.h"

#include <catch2/catch_test_macros.hpp>

#include "data_util/batch/packed_batch.h"

namespace sentio {
namespace {

TEST_CASE("nothing breaks inside an English word or a character, and sentences break best") {
  //                      wait    ers     !       好 (in two tokens)  吃
  const std::vector<Span> places{{0, 4}, {4, 7}, {7, 8}, {9, 12}, {9, 12}, {12, 15}};
  using enum Break;
  const auto breaks = breaks_before(places, "Waiters! 好吃", 5);
  CHECK(breaks == std::vector{kSentence, kNone, kWord, kSentence, kNone, kWord});
  CHECK((passages_of(breaks, 5) == std::vector<Span>{{0, 3}, {3, 6}}));
  const std::vector sentences{kSentence, kWord, kWord, kWord, kSentence, kSentence, kWord, kSentence, kWord};
  CHECK((passages_of(sentences, 9, 3) == std::vector<Span>{{0, 4}, {4, 7}, {7, 9}}));
  const std::vector<Span> owner{{0, 4}, {4, 5}, {5, 6}, {7, 10}, {10, 12}};
  CHECK(breaks_before(owner, "chef's don't", 9) == std::vector{kWord, kWord, kNone, kWord, kNone});
  CHECK((passages_of(std::vector(5, kNone), 2) == std::vector<Span>{{0, 2}, {2, 4}, {4, 5}}));
}

TEST_CASE("an extractor's training passages keep each target whole") {
  const Windowing windowing(make_config({{"model", "extractor", "", {}}, {"sentence_size", "6", "", {}}}),
                            SpecialTokens{-1, -2});
  const std::vector text{0, 1, 2, 3, 4, 5, 6, 7, 8};
  PackedBatch batch;
  batch.add_in_passages(std::vector<Input>{{text}, {text, {0, 1}}, {text, {3, 6}}}, windowing);
  CHECK(batch.tokens == std::vector{-1, 0, 1, 2, -2, -1, 3, 4, 5, 6, -2, -1, 7, 8, -2});
  REQUIRE(batch.targets.size() == 2);
  CHECK((batch.targets[1].text == 1 && batch.targets[1].begin == 6 && batch.targets[1].end == 9));
}

}  // namespace
}  // namespace sentio
