#include "data_util/table/column_prose.h"

#include <algorithm>
#include <string>
#include <unordered_set>

#include <unicode/uchar.h>

#include "data_util/table/stock_lines.h"
#include "data_util/table/values.h"
#include "data_util/text/words.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

// The start of a cell is enough to classify it.
constexpr size_t kBytesRead = 160;

// English words and Chinese characters.
class Lexicon {
 public:
  explicit Lexicon(std::string_view list) {
    for (const auto word : split(list, ' ')) words_.insert(word);
  }

  bool has_any(std::span<const std::string_view> words) const {
    return std::ranges::any_of(words, [&](auto word) { return words_.contains(word); });
  }

 private:
  std::unordered_set<std::string_view> words_;
};

// Words that sentences have, and that names, addresses and the titles of products lack.
bool has_function_word(std::span<const std::string_view> words) {
  static const Lexicon lexicon(
      "is was are were it i my we they not very but so too this have had would will did does really "
      "了 很 不 是 也 太 还 還 没 沒 我 就 挺 吗 啊 吧 但 又");
  return lexicon.has_any(words);
}

bool has_opinion(std::span<const std::string_view> words) {
  static const Lexicon lexicon(
      "good great excellent perfect love loved loves like nice best amazing awesome wonderful fantastic happy pleased "
      "brilliant lovely beautiful delicious superb recommend recommended worth works fine ok okay decent average meh "
      "bad poor terrible awful horrible worst hate avoid waste broke broken useless junk rubbish disappointed "
      "disappointing slow rude dirty not never don stars star "
      "好 差 棒 赞 讚 烂 爛 糟 坑 慢 值 荐 薦 满 滿 错 錯 喜 望 般 难 難 不 很 太");
  return lexicon.has_any(words);
}

// Needs no lexicon: unlike a name, a sentence has mostly lower-case words, or Chinese punctuation.
bool looks_like_sentence(std::string_view cell) {
  if (contains_any(cell, {"，", "。", "！", "？"})) return true;
  int lower_case_words = 0;
  int words = 0;
  for (const auto word : split(cell, ' ')) {
    if (word.empty()) continue;
    size_t at = 0;
    const auto first = static_cast<UChar32>(next_letter(word, at));
    if (u_isalpha(first) == 0) continue;
    const bool is_lower_case = u_isupper(first) == 0 && u_hasBinaryProperty(first, UCHAR_IDEOGRAPHIC) == 0;
    if (is_lower_case) ++lower_case_words;
    ++words;
  }
  return lower_case_words >= 2 && lower_case_words * 2 > words;
}

bool is_link_or_record(std::string_view cell) {
  for (const std::string_view start : {R"({")", "{'", "[{", R"([")", "['", "[]", "{}", "Mozilla/"}) {
    if (cell.starts_with(start)) return true;
  }
  const bool is_one_ascii_word = std::ranges::all_of(cell, [](char letter) { return letter > ' ' && letter <= '~'; });
  return is_one_ascii_word && contains_any(cell, {"/", "@", "_", ".com", ".jpg", ".png"});
}

bool has_many_digits(std::string_view cell) {
  const auto digits = std::ranges::count_if(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
  return digits * 3 >= count_code_points(cell);
}

bool looks_like_shop_reply(std::string_view lower) {
  return lower.starts_with("dear ") || lower.starts_with("亲，") || lower.starts_with("亲,") ||
         contains_any(lower, {"you for your", "thanks for your", "you for taking", "sorry to hear", "we are sorry",
                              "we're sorry", "we apologi", "glad you", "please contact", "感谢您", "感謝您", "谢谢您",
                              "謝謝您", "尊敬的", "亲爱的", "给您带来", "期待您", "您的支持", "您的满意"});
}

void count_kind(std::string_view cell, ProseProfile& profile) {
  thread_local WordSplitter splitter;
  if (is_link_or_record(cell)) {
    ++profile.links;
    ++profile.codes;
    return;
  }
  const auto& words = splitter.split(cell);
  const bool is_opinion = has_opinion(words);
  if (is_opinion) ++profile.opinions;
  if (is_opinion || has_function_word(words) || looks_like_sentence(cell)) {
    ++profile.sentences;
    if (looks_like_shop_reply(lower_case(cell))) ++profile.replies;
  } else if (has_many_digits(cell)) {
    ++profile.codes;
  }
}

}  // namespace

ProseProfile::ProseProfile(std::span<const Row> sample, size_t column) : rows(std::ssize(sample)) {
  std::unordered_set<std::string_view> seen;
  for (const auto& row : sample) {
    const auto cell = trim_unicode(row.cells[column].text);
    if (cell.empty()) continue;
    if (is_stock_line(cell)) {
      ++stock_lines;
      continue;
    }
    ++written;
    const auto start = whole_letters(cell, {0, static_cast<int32_t>(std::min(cell.size(), kBytesRead))}).of(cell);
    const bool is_new = seen.insert(cell).second;
    if (is_new) distinct_bytes += std::ssize(start);
    count_kind(start, *this);
  }
  distinct = std::ssize(seen);
}

}  // namespace sentio::tables
