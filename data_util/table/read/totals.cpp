#include "data_util/table/read/totals.h"

#include <algorithm>
#include <cmath>

#include "data_util/table/phrases.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

constexpr size_t kLongestCell = 48;

bool names_total(std::string_view text) {
  static const Phrases totals{
      "grand|sub|overall? total|totals numberof|of? #? reviews|responses|rows|records|comments|count|average? #?",
      "合计|合計|总计|總計|小计|小計|总数|總數|总和|總和|汇总|彙總|匯總|共计|共計 评论|評論|评价|評價? 数|數? #? "
      "条|條|行|份|筆|人? 评论|評論|评价|評價|记录|記錄|数据?",
      "总共|總共|共 # 条|條|行|份|筆 评论|評論|评价|評價|记录|記錄|数据?",
  };
  return totals.match(text);
}

// Weaker evidence than a total, since "Average" may be a review.
bool names_statistic(std::string_view text) {
  static const Phrases statistics{
      "average|avg|mean|median|count|sum rating|score|stars? #?",
      "平均|均值|计数|計數|求和 值|分|数|數|评分|評分|星级? #?",
  };
  return statistics.match(text);
}

bool has_digit(const Cell& cell) {
  return cell.text.find_first_of("0123456789") != std::string::npos;
}

bool is_figure(const Cell& cell) {
  return has_digit(cell) || cell.text == "-" || is_blank(cell);
}

// A single rating is a whole or half number.
bool looks_like_mean(const Cell& cell) {
  const auto number = parse_number(cell.text);
  return number && *number * 2 != std::round(*number * 2);
}

bool starts_with_digit(std::string_view text) {
  return text[0] >= '0' && text[0] <= '9';
}

}  // namespace

bool is_totals_row(const Row& row, bool follows_totals) {
  for (const auto& cell : row.cells) {
    if (cell.text.size() > kLongestCell) return false;
  }
  bool has_total = false;
  bool has_statistic = false;
  for (const auto& cell : row.cells) {
    if (cell.text.empty() || starts_with_digit(cell.text)) continue;
    if (names_total(cell.text)) {
      has_total = true;
    } else if (names_statistic(cell.text)) {
      has_statistic = true;
    } else {
      const bool follows_name = has_total || has_statistic;
      if (!follows_name || !is_figure(cell)) return false;
    }
  }
  if (has_total) return row.cells.size() > 1 || has_digit(row.cells[0]);
  return has_statistic && (follows_totals || std::ranges::any_of(row.cells, looks_like_mean));
}

}  // namespace sentio::tables
