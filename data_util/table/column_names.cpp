#include "data_util/table/column_names.h"

#include <algorithm>
#include <array>
#include <map>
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
                  "意见 意見 文字 微博 短评 弹幕 心得 初评 初評 首评 首評"},
    {Role::kTitle, "title summary headline heading subject 标题 標題 摘要 主题 主題"},
    {Role::kLabel, "label sentiment polarity emotion 标签 標籤 標簽 情感 情绪 情緒 极性 極性 倾向 傾向 标注 標註 正负面"},
    {Role::kRating, "rating star score overall grade satisfaction 评分 評分 星级 星級 打分 分数 分數 得分 满意度 滿意度"},
    {Role::kClass, "class target choice accept recommend recommended votedup liked 是否推荐"},
    {Role::kCategory, "category tag 类别 類別 分类 分類"},
    {Role::kOther, "id index idx number date time timestamp year month name url link user author reviewer customer "
                   "buyer seller annotator agent product item sku brand store shop branch hotel restaurant movie film "
                   "book app job city country region location address email phone ip language source channel platform "
                   "device version status split count votes length word price gender image photo 编号 編號 序号 序號 "
                   "订单号 日期 时间 時間 用户 用戶 客户 客戶 顾客 买家 買家 卖家 賣家 商家 标注员 标注人 昵称 名称 名稱 "
                   "姓名 作者 商品 产品 產品 宝贝 规格 規格 型号 款式 样式 品牌 店铺 店鋪 门店 門店 分店 店名 酒店 餐厅 "
                   "电影 城市 省份 地区 地址 属地 邮箱 电话 来源 來源 渠道 平台 设备 版本 状态 链接 网址 图片 圖片 价格 "
                   "數量 数量 天数"},
    {Role::kUnknown, "value raw original full gold manual data field attribute description 值 结果 結果 详情 詳情 描述 "
                     "介绍 原始 人工"},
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

// The columns that `predict --out` adds, with or without a suffix such as "_2".
bool is_prediction(std::string_view name) {
  const auto stem = name.substr(0, name.find_last_not_of("_0123456789") + 1);
  return name.starts_with("score_") || stem == "predicted_label" || stem == "confidence" || stem == "needs_review" ||
         stem == "explanation";
}

// "review_text" becomes "reviewtext".
std::string joined_words(std::string name) {
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '_' || letter == '-' || letter == '.'; });
  return name;
}

bool is_among(std::string_view name, std::string_view words) {
  return std::ranges::contains(split(words, ' '), joined_words(fold(name)));
}

// A survey's question, whose last word says nothing: "What did you think of the product".
bool is_question(std::string_view name) {
  return contains_any(name, {"?", "您", "你", "请", "請"}) || std::ranges::count(name, ' ') >= 4;
}

bool asks_for_rating(std::string_view question) {
  if (contains_any(question, {"why", "reason", "explain", "为什么", "為什麼", "原因", "理由"})) return false;
  return contains_any(question, {" rate ", "satisf", "how likely", "满意", "滿意", "打分", "评分", "評分", "几分"});
}

// "Response" alone is what a survey calls its answers.
bool names_reply(std::string_view words) {
  if (contains_any(words, {"reply", "replies", "回复", "回覆", "回應", "回应", "答复", "答覆", "解释"})) return true;
  const bool names_staff =
      contains_any(words, {"seller", "owner", "merchant", "vendor", "developer", "manage", "host", "admin", "staff",
                           "agent", "商家", "卖家", "賣家", "掌柜", "店家", "客服"});
  const bool names_firm = contains_any(words, {"business", "company", "brand", "store", "shop", "hotel", "property",
                                               "restaurant", "support", "official", "public"});
  if (contains_any(words, {"response", "answer"})) return names_staff || names_firm;
  return names_staff && contains_any(words, {"comment", "note", "message", "留言", "备注", "備註"});
}

bool names_follow_up(std::string_view words) {
  return contains_any(words, {"followup", "append", "additionalreview", "updatedreview", "reviewupdate",
                              "positivereview", "negativereview", "追评", "追評", "追加", "补充评", "補充評"}) ||
         is_among(words, "update pros cons reviewpros reviewcons 优点 優點 缺点 缺點");
}

// In both languages the last word says what a thing is: "review_id" is an id, and "评论内容" is content.
Meaning meaning_of_words(std::string_view words) {
  Meaning meaning;
  while (!words.empty()) {
    const auto [role, length] = last_word(words);
    if (length == 0) return meaning;
    // The title of a product is not that of its review, and its description is no review.
    if (meaning.role == Role::kTitle && role == Role::kOther) meaning.role = role;
    if (meaning.role == Role::kUnknown) meaning.role = role;
    words.remove_suffix(length);
  }
  meaning.certain = meaning.role != Role::kUnknown;
  return meaning;
}

// The "label" of "content.label", or an empty string.
std::string last_segment(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : lower_case(name.substr(dot + 1));
}

}  // namespace

Meaning meaning_of(std::string_view name) {
  std::string rest = fold(name);
  if (is_prediction(rest)) return {Role::kPrediction, true};
  if (rest.starts_with("predictions.")) return {Role::kPrediction, false};
  if (rest.ends_with(')')) rest.resize(std::min(rest.rfind('('), rest.size()));  // "Rating (1-5)"
  if (rest.ends_with('.')) return {};                                            // a sentence, unlike "reviews.text"
  std::string words = joined_words(rest);
  words.resize(words.find_last_not_of("0123456789") + 1);
  const Meaning meaning = meaning_of_words(words);
  if (is_question(rest) && !meaning.certain) {
    if (meaning.role == Role::kText || meaning.role == Role::kLabel) return meaning;
    return {asks_for_rating(rest) ? Role::kRating : Role::kUnknown};
  }
  if (meaning.role == Role::kUnknown || meaning.role == Role::kText) {
    if (names_reply(words)) return {Role::kReply};
    if (names_follow_up(words)) return {Role::kFollowUp};
  }
  return meaning;
}

std::vector<Meaning> meanings_of(std::span<const std::string> names) {
  std::map<std::string, int> uses;
  for (const auto& name : names) ++uses[last_segment(name)];
  std::vector<Meaning> meanings;
  for (const std::string_view name : names) {
    const auto segment = last_segment(name);
    Meaning meaning = meaning_of(name);
    if (uses[segment] > 1 && is_among(segment, "label text #text $t")) {
      const Meaning wrapped = meaning_of(name.substr(0, name.rfind('.')));
      const bool wraps_all = segment != "text" && uses[segment] > 2;
      if (wraps_all || wrapped.role != Role::kUnknown) meaning = wrapped;
    }
    meanings.push_back(meaning);
  }
  return meanings;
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

std::vector<size_t> find_several(std::span<const std::string> names, std::string_view wanted) {
  std::vector<size_t> columns;
  size_t end = wanted.size();
  while (end != std::string_view::npos && end > 0) {
    const auto name = wanted.substr(0, end);
    auto column = find_by_name_or_position(names, name);
    if (!column) column = find_by_name_or_position(names, trim(name));
    if (!column) {
      end = name.rfind(',');
      continue;
    }
    columns.push_back(*column);
    if (end == wanted.size()) return columns;
    wanted.remove_prefix(end + 1);
    end = wanted.size();
  }
  return {};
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
