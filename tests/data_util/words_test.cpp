#include "data_util/text/words.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/ranges.h>

#include "data_util/text/clauses.h"
#include "data_util/text/readability.h"
#include "data_util/text/spacing.h"

namespace sentio {
namespace {

std::string canonical_words(std::string_view text) {
  WordSplitter splitter(WordSplitter::Form::kCanonical);
  return fmt::to_string(fmt::join(splitter.split(text), " "));
}

TEST_CASE("long numbers, e-mail addresses and links are placeholders, and other words stay") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"电话13800000000，谢谢", "电 话 <number> , 谢 谢"},
      {"call +1 (555) 010-9999.", "call + <number> ."},
      {"tel１３８ ００００ ００００x", "tel <number> x"},
      {"Write to Pat.Example+x@mail.example.com.", "write to <email> ."},
      {"12345678@qq.com好", "<email> 好"},
      {"see https://example.com/a?id=1234567, or www.example.org!", "see <link> , or <link> !"},
      {"看t.cn/Ab3好", "看 <link> 好"},
      {"4.5/5 in 2019, $12000 @home awww.so good/bad", "4 . 5 / 5 in 2019 , $ 12000 @ home awww . so good / bad"},
  }));
  CHECK(canonical_words(text) == words);
}

TEST_CASE("a placeholder stands where its detail does") {
  const std::string_view text = "Ｍail ａ@b.com 不錯";
  std::vector<Span> places;
  WordSplitter(WordSplitter::Form::kCanonical).split(text, &places);
  REQUIRE(places.size() == 4);
  CHECK(places[1].of(text) == "ａ@b.com");
  CHECK(places[3].of(text) == "錯");
}

TEST_CASE("traditional Chinese reads as simplified, except by a tokenizer of version 1") {
  constexpr std::string_view kVocabulary = "__UNK__\n不\n错\n";
  CHECK(canonical_words("不錯，服務很週到") == canonical_words("不错，服务很周到"));
  CHECK(WordTokenizer(kVocabulary).encode("不錯") == std::vector{1, 2});
  CHECK(WordTokenizer(kVocabulary, 1).encode("不錯") == std::vector{1, 0});
}

TEST_CASE("a text is unreadable by its script or its unknown words, and not by a few of either") {
  const auto tokenizer = std::make_shared<WordTokenizer>("__UNK__\n!\n,\nthe\nfood\nwas\ngreat\nok\n👍\n");
  const auto [text, is_readable] = GENERATE(table<std::string, bool>({
      {"the food was great", true},
      {"great cinematography, breathtaking choreography", true},
      {"the food was great, 好吃", true},
      {"great ❤️❤️❤️❤️", true},
      {"👍", true},
      {"❤️!", false},
      {"非常好吃!!!!!!!!", false},
      {"ok 但是送餐太慢了", false},
      {"la nourriture était vraiment délicieuse!", false},
  }));
  CAPTURE(text);
  CHECK(Readability(tokenizer).can_read(text, tokenizer->encode(text)) == is_readable);
}

TEST_CASE("a tokenized text gets its natural spacing back, and its targets move along") {
  std::array spans{Span{21, 31}, Span{}, Span{32, 47}};
  const auto natural = with_natural_spacing("It does n't fit , my hard drive -LRB- SSD -RRB- at $ 5 ...", spans);
  CHECK(natural == "It doesn't fit, my hard drive (SSD) at $5...");
  CHECK(spans[0].of(natural) == "hard drive");
  CHECK(spans[2].of(natural) == "(SSD)");
  CHECK(with_natural_spacing("Built on .NET,  isn't it? 很好。", {}) == "Built on .NET,  isn't it? 很好。");
}

TEST_CASE("the clauses with no target become sentences like their text") {
  const std::string_view text = "I bought it in May, but the screen is dim and we sent it back!";
  CHECK(clauses_without_targets(text, std::array{Span{28, 34}}) ==
        std::vector<std::string>{"I bought it in May!", "We sent it back!"});
  CHECK(clauses_without_targets("屏幕很好，下次还买。", std::array{Span{0, 6}}) ==
        std::vector<std::string>{"下次还买。"});
}

}  // namespace
}  // namespace sentio
