#include "data_util/table/stock_lines.h"

#include "data_util/table/label_spelling.h"
#include "data_util/table/phrases.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

const Phrases& sentences() {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long patterns run over several lines
  static const Phrases phrases{
      // Somebody wrote nothing.
      "此|该|該|这位|這位|本? 用户|用戶|买家|買家|顾客|顧客|客户|客戶|客人|住客|会员|會員|评价方|評價方|评价人|您? "
      "暂时|暫時|暂|暫|还|還|并|並|尚|超时|超時|逾期|超过#天|#天内? 没有|沒有|没|沒|未 "
      "及时|及時|在规定时间内|主动|按时? "
      "填写|填寫|做出|作出|发表|發表|留下|进行|進行|输入|輸入|给出|撰写|撰寫|写|寫|作|做|留? 任何|具体|文字? "
      "评价|評價|评论|評論|点评|點評|评语|評語|留言|心得|文字|内容|內容 内容|內容|哦|噢|哟?",
      "this|the? user|customer|buyer|guest|reviewer|shopper|respondent|author has? "
      "didnt|didnot|hasnt|not|chosenotto write|written|leave|left|provide|provided|add|added|enter|entered|submit "
      "a|an|any? written|text? review|comments|comment|text|feedback|answer|response|anything text?",
      "this|the? user|customer|buyer|guest|reviewer|shopper|respondent has? left|wrote|gave|provided no written? "
      "review|comments|comment|text|feedback",
      "thereis|thereare? no written|additional|further? "
      "review|comments|comment|text|feedback|answer|response|content|remarks text|content? was|were? "
      "provided|given|left|written|available|entered|submitted? "
      "forthisreview|bytheuser|bythisuser|bythecustomer|bythebuyer|bytheguest|bythereviewer?",
      "暂|暫? 无|無 文字? 评价|評價|评论|評論|点评|點評|评语|評語|留言|内容|內容 内容|內容?",
      "此|该|該? 用户|用戶|买家|買家? 未|没有|沒有 填写|填寫|作答|回答",
      "not answered|provided|applicable",
      "respondent? skipped this? question",
      "no positive|negative",
      "暂无|暫無|无|無|none|nil|null",
      // Only a rating was left.
      "and|but? this|the? user|customer|buyer|guest|reviewer? has? only|just? left only|just? a|astar rating only?",
      "star? rating only",
      "此|该|該? 用户|用戶|买家|買家? 仅|僅|只 进行了|给出了|打了? 评分|評分|打分",
      // The shop wrote it.
      "系统|系統? 默认|默認|預設|自动|自動 给出|给予|为? #星|五星? 好评|好評|评价|評價|评论|評論",
      "此|该|該 用户|用戶 觉得|覺得 商品|这个商品 非常好|很好|较好|不错|不錯|还不错|一般|较差|很差",
      "给出了|給出了 #星|五星 好评|好評|评价|評價",
  };
  // NOLINTEND(bugprone-suspicious-missing-comma)
  return phrases;
}

// Without their brackets, these could be reviews.
bool is_bracketed_marker(std::string_view cell) {
  static const Phrases markers{"空|空白|跳过|跳過|未填|已删除|已刪除|blank|empty|skipped|deleted|removed|missing"};
  const bool has_bracket = cell.starts_with('(') || cell.starts_with('[') || cell.starts_with('<') ||
                           cell.starts_with("（") || cell.starts_with("【");
  return has_bracket && markers.match(cell);
}

bool is_missing_value(std::string_view cell) {
  constexpr size_t kLongest = 4;
  if (cell.empty() || cell.size() > kLongest) return false;
  return cell == "-" || cell == "--" || cell == "/" || cell == "—" || means_missing(lower_case(cell));
}

}  // namespace

bool is_stock_line(std::string_view cell) {
  if (cell.size() > Phrases::kLongestText) return false;
  return is_missing_value(cell) || is_bracketed_marker(cell) || sentences().match(cell);
}

}  // namespace sentio::tables
