#include "data_util/table/label_spelling.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "data_util/table/values.h"
#include "getConfig/strings.h"

namespace sentio::tables {

std::string label_key(std::string_view label) {
  constexpr std::string_view kMinusSign = "−";
  std::string key = fold(label);
  if (key.starts_with(kMinusSign)) key.replace(0, kMinusSign.size(), "-");
  for (const std::string_view stop : {".", "。"}) {
    if (key.ends_with(stop) && key != stop) key.resize(key.size() - stop.size());
  }
  const auto number = parse_number(key);
  return number && fits_double(key) ? fmt::format("{}", *number + 0.0) : key;  // adding 0 turns -0 into 0
}

bool means_missing(std::string_view key) {
  constexpr auto kWords = std::to_array<std::string_view>({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"});
  return std::ranges::find(kWords, key) != kWords.end();
}

std::string_view polarity_of(std::string_view key) {
  static const auto polarities = [] {
    std::map<std::string_view, std::string_view> by_spelling;
    for (const auto* spellings : {"positive pos 正面 正向 积极 積極 好评 好評", "neutral neu 中性 中立 中评 中評",
                                  "negative neg 负面 負面 负向 負向 消极 消極 差评 差評 负评 負評"}) {
      const auto words = split(spellings, ' ');
      for (const auto word : words) by_spelling[word] = words.front();
    }
    return by_spelling;
  }();
  const auto found = polarities.find(key);
  return found == polarities.end() ? "" : found->second;
}

bool is_label_word(std::string_view key) {
  return key == "mixed" || !polarity_of(key).empty();
}

bool is_emotion_word(std::string_view key) {
  static const auto emotions = split(
      "joy happy happiness love sad sadness anger angry fear surprise disgust 开心 開心 高兴 高興 喜悦 喜悅 快乐 快樂 "
      "悲伤 悲傷 伤心 傷心 难过 難過 愤怒 憤怒 生气 生氣 恐惧 恐懼 害怕 惊讶 驚訝 惊奇 驚奇 厌恶 厭惡",
      ' ');
  return std::ranges::find(emotions, key) != emotions.end();
}

}  // namespace sentio::tables
