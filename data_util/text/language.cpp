#include "data_util/text/language.h"

#include "data_util/text/vocabulary.h"
#include "data_util/text/words.h"

namespace sentio {

void LanguageCounts::add(std::span<const std::string_view> words) {
  static const Vocabulary common("the\nand\nis\nwas\nit\nthis\nof\nto\nnot\nwith\nvery\nbut\nyou\nthat\n");
  constexpr std::u32string_view kCommonChinese = U"的了很不太是没吗吧啊好差赞烂棒慢贵垃";
  for (const auto word : words) {
    size_t at = 0;
    const char32_t letter = next_letter(word, at);
    if (letter >= U'一' && letter <= U'\u9FFF') ++chinese;
    if (kCommonChinese.contains(letter)) ++common_chinese;
    if (letter >= 'a' && letter <= 'z') ++latin;
    if (common.word2num(word) >= 0) ++common_english;
  }
}

bool is_chinese(std::string_view text) {
  constexpr int64_t kWeightOfCommon = 3;                  // such words are never part of a borrowed name
  WordSplitter splitter(WordSplitter::Form::kCanonical);  // in which a link is one word
  LanguageCounts counts;
  counts.add(splitter.split(text));
  return counts.chinese + kWeightOfCommon * counts.common_chinese >
         counts.latin + kWeightOfCommon * counts.common_english;
}

}  // namespace sentio
