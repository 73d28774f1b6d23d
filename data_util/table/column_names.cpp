#include "data_util/table/column_names.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "data_util/table/values.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

// Words under kUnknown leave the role to the word before them, as in "sentiment_value".
// clang-format off
constexpr auto kWordsByRole = std::to_array<std::pair<Role, std::string_view>>({
    {Role::kText, "text review comment content sentence body tweet message feedback post opinion phrase document "
                  "verbatim utterance 文本 评论 評論 评价 評價 内容 內容 正文 句子 语句 点评 點評 评语 評語 留言 反馈 回饋 "
                  "意见 意見 文字 微博 短评 弹幕 心得"},
    {Role::kLabel, "label sentiment polarity emotion 标签 標籤 標簽 情感 情绪 情緒 极性 極性 倾向 傾向 标注 標註 正负面"},
    {Role::kRating, "rating star score overall grade 评分 評分 星级 星級 打分 分数 分數 得分 满意度 滿意度"},
    {Role::kCategory, "class target category tag 类别 類別 分类 分類"},
    {Role::kOther, "id index idx number date time timestamp year month name title summary url link user author "
                   "reviewer customer product item brand store shop country city region language source channel "
                   "platform split count votes length word price gender reason 编号 編號 序号 序號 订单号 日期 时间 "
                   "時間 标题 標題 用户 用戶 客户 客戶 顾客 买家 昵称 名称 名稱 姓名 作者 商品 产品 產品 店铺 城市 地区 来源 "
                   "來源 渠道 平台 链接 价格 數量 数量"},
    {Role::kUnknown, "value raw original full gold manual 值 结果 結果 详情 詳情 原始 人工"},
});
// clang-format on

// The longest known word that `name` ends with, with its plural s: its role and its length.
std::pair<Role, size_t> last_word(std::string_view name) {
  static const auto words = [] {
    std::vector<std::pair<Role, std::string>> all;
    for (const auto& [role, list] : kWordsByRole) {
      for (const auto word : split(list, ' ')) {
        all.emplace_back(role, word);
        all.emplace_back(role, std::string(word) + 's');
      }
    }
    return all;
  }();
  std::pair<Role, size_t> longest;
  for (const auto& [role, word] : words) {
    if (word.size() > longest.second && name.ends_with(word)) longest = {role, word.size()};
  }
  return longest;
}

// Those that `predict --out` adds, with or without the suffix for a clash.
bool is_prediction(std::string_view name) {
  const auto stem = name.substr(0, name.find_last_not_of("_0123456789") + 1);
  return name.starts_with("score_") || stem == "predicted_label" || stem == "confidence" || stem == "needs_review" ||
         stem == "explanation";
}

// In lower case, and with nothing between its words.
std::string joined_words(std::string name) {
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '_' || letter == '-' || letter == '.'; });
  return name;
}

bool is_among(std::string_view name, std::string_view words) {
  return std::ranges::count(split(words, ' '), joined_words(fold(name))) > 0;
}

}  // namespace

// In both languages the last word says what a thing is: "review_id" is an id, and "评论内容" is content.
Meaning meaning_of(std::string_view name) {
  std::string rest = fold(name);
  if (is_prediction(rest)) return {Role::kPrediction, true};
  if (rest.ends_with(')')) rest.resize(std::min(rest.rfind('('), rest.size()));  // "Rating (1-5)"
  if (rest.ends_with('.')) return {};                                            // a sentence, unlike "reviews.text"
  rest = joined_words(rest);
  rest.resize(rest.find_last_not_of("0123456789") + 1);
  Meaning meaning;
  while (!rest.empty()) {
    const auto [role, length] = last_word(rest);
    if (length == 0) return meaning;
    if (meaning.role == Role::kUnknown) meaning.role = role;
    rest.resize(rest.size() - length);
  }
  meaning.certain = meaning.role != Role::kUnknown;
  return meaning;
}

bool may_name_targets(std::string_view name) {
  return is_among(name,
                  "target aspect term aspectterm targetterm targetword opiniontarget entity span "
                  "目标 目標 对象 對象 评价对象 評價對象 方面 方面词 实体 實體 属性词");
}

bool may_name_offsets(std::string_view name) {
  return is_among(name, "offset targetoffset from start begin targetstart 位置 偏移 起始 起始位置 开始位置");
}

std::string name_by_position(size_t index) {
  return fmt::format("column_{}", index + 1);
}

std::optional<size_t> find_by_name_or_position(std::span<const std::string> names, std::string_view wanted) {
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) found = std::ranges::find(names, fold(wanted), fold);
  if (found != names.end()) return found - names.begin();
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::to_string(i + 1) == wanted) return i;
  }
  return std::nullopt;
}

std::string numbered(std::span<const std::string> names) {
  constexpr size_t kMostShown = 40;
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), kMostShown); ++i) {
    list += fmt::format(R"({}{} "{:.60}")", i > 0 ? ", " : "", i + 1, names[i]);
  }
  return names.size() > kMostShown ? fmt::format("{} and {} more", list, names.size() - kMostShown) : list;
}

}  // namespace sentio::tables
