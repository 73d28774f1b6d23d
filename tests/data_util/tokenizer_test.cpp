#include "data_util/text/tokenizer.h"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/ranges.h>

#include "data_util/io/random.h"

namespace sentio {
namespace {

std::string words_of(std::string_view text) {
  return fmt::to_string(fmt::join(WordSplitter().split(text), "|"));
}

std::string originals_of(std::string_view text) {
  std::vector<Span> places;
  WordSplitter().split(text, &places);
  std::vector<std::string_view> originals;
  originals.reserve(places.size());
  for (const auto [begin, end] : places) originals.push_back(text.substr(begin, end - begin));
  return fmt::to_string(fmt::join(originals, "|"));
}

TEST_CASE("texts are normalised and split") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"Not BAD, really!", "not|bad|,|really|!"},
      {"iPhone15很好用👍👍", "iphone15|很|好|用|👍|👍"},
      {"ＧＯＯＤ！　１００％", "good|!|100|%"},
      {"I didn’t, and 'won't'", "i|didn't|,|and|'|won't|'"},
      {"café cafe\u0301 Straße", "café|café|strasse"},
      {"one<br /><BR>two <b", "one|two|<|b"},
      {"\uFEFFze\u200Bro ❤\uFE0F\r\n", "zero|❤"},
      {"すし 좋아요", "す|し|좋아요"},
      {" \t\n\u200B", ""},
      {"bro\xFFken", "bro|ken"},
  }));
  CHECK(words_of(text) == words);
}

TEST_CASE("a word's place is in the original text") {
  CHECK(originals_of("\uFEFFＧＯＯＤ，didn’t  Straße<br />好’") == "ＧＯＯＤ|，|didn’t|Straße|好|’");
}

TEST_CASE("places lie in order inside any text") {
  const std::vector<std::string> pieces{"a",  "Z",      " ",      "'",  "’",    "好", "ﬁ",
                                        "㍿", "\u0301", "\u200D", "👍", "<br>", "½",  "İ"};
  for (uint64_t seed = 0; seed < 500; ++seed) {
    std::string text;
    for (uint64_t i = 0; i < seed % 13; ++i) text += pieces[mix(seed, i) % pieces.size()];
    CAPTURE(text);
    std::vector<Span> places;
    WordSplitter splitter;
    const size_t words = splitter.split(text, &places).size();
    REQUIRE(places.size() == words);
    REQUIRE(std::ranges::is_sorted(places, {}, &Span::begin));
    for (const auto [begin, end] : places) {
      REQUIRE((begin < end && end <= std::ssize(text) && is_utf8(text.substr(begin, end - begin))));
    }
  }
}

TEST_CASE("a word's number is its line in the vocabulary") {
  const WordTokenizer tokenizer("__UNK__\ngood\n好\n");
  CHECK(tokenizer.encode("Good 好 zzz\n") == std::vector{1, 2, tokenizer.unknown});
}

}  // namespace
}  // namespace sentio
