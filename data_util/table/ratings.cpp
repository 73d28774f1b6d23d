#include "data_util/table/ratings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "data_util/table/values.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

using Form = Rating::Form;
using Words = std::initializer_list<std::string_view>;

constexpr std::string_view kDigits = "0123456789";

// From one star to five.
constexpr auto kWordsByStars = std::to_array<std::string_view>({
    "terrible,awful,horrible,very bad,very poor,hated it,did not like it,very dissatisfied,very unsatisfied,"
    "extremely dissatisfied,not at all satisfied,very unhappy,very negative,strongly negative,extremely negative,"
    "很差,极差,極差,非常差,太差,很糟,糟糕,很不满意,很不滿意,非常不满意,非常不滿意,非常不满,极不满意,十分不满意",
    "bad,poor,below average,disappointing,dissatisfied,unsatisfied,not satisfied,somewhat dissatisfied,"
    "slightly dissatisfied,unhappy,somewhat negative,not recommended,"
    "差,较差,較差,比较差,不好,失望,不满意,不滿意,不满,不太满意,不太滿意,较不满意,比较不满意,不推荐,不推薦,差评,差評",
    "average,ok,okay,fair,so-so,meh,it was ok,neutral,neither satisfied nor dissatisfied,"
    "neither dissatisfied nor satisfied,neither good nor bad,"
    "一般,一般般,还行,還行,普通,尚可,还可以,還可以,中,中等,中评,中評",
    "good,very good,above average,liked it,really liked it,satisfied,somewhat satisfied,slightly satisfied,happy,"
    "somewhat positive,recommended,"
    "好,较好,較好,比较好,良好,良,不错,不錯,满意,滿意,比较满意,比較滿意,较满意,基本满意,推荐,推薦,好评,好評",
    "excellent,great,amazing,outstanding,exceptional,superb,wonderful,fantastic,perfect,loved it,it was amazing,"
    "very satisfied,extremely satisfied,very happy,very positive,strongly positive,extremely positive,"
    "highly recommended,很好,非常好,极好,極好,很棒,超棒,超赞,优秀,優秀,优,完美,力荐,力薦,强烈推荐,很满意,很滿意,"
    "非常满意,非常滿意,十分满意",
});

int erase_and_count(std::string& text, Words signs) {
  int count = 0;
  for (const auto sign : signs) {
    for (size_t at = text.find(sign); at != std::string::npos; at = text.find(sign, at)) {
      text.erase(at, sign.size());
      ++count;
    }
  }
  return count;
}

std::optional<Rating> parse_symbols(std::string_view key) {
  std::string rest(key);
  const int full = erase_and_count(rest, {"★", "⭐", "🌟", "✭", "*", "●", "♥", "❤"});
  const int half = erase_and_count(rest, {"1⁄2", "⯨", "⯪"});  // the first is "½", folded
  const int unfilled = erase_and_count(rest, {"☆", "✩", "✰", "○", "♡"});
  const int all = full + half + unfilled;
  if (all == 0 || half > 1 || !trim(rest).empty()) return std::nullopt;
  if (unfilled > 0 && all != 5 && all != 10) return std::nullopt;
  return Rating{full + half / 2.0, unfilled > 0 ? all : 0.0, Form::kStars};
}

// A survey may number or letter its options, in either direction: "1 - Very satisfied", "A. 满意".
std::string_view without_option_number(std::string_view key) {
  if (key.size() > 2 && key[1] == '.') key.remove_prefix(2);
  key.remove_prefix(std::min(key.find_first_not_of("0123456789 .-=:()"), key.size()));
  if (key.starts_with("、")) key.remove_prefix(std::string_view("、").size());
  return key.substr(0, key.find_last_not_of("0123456789 ()!") + 1);
}

std::optional<Rating> parse_words(std::string_view key) {
  static const auto stars_by_words = [] {
    std::map<std::string_view, double> all;
    for (size_t i = 0; i < kWordsByStars.size(); ++i) {
      for (const auto words : split(kWordsByStars[i], ',')) all[words] = static_cast<double>(i + 1);
    }
    return all;
  }();
  std::string words(without_option_number(key));
  std::ranges::replace(words, '_', ' ');
  const auto found = stars_by_words.find(words);
  if (found == stars_by_words.end()) return std::nullopt;
  return Rating{found->second, 5, Form::kWords};
}

// "four", "four stars", "四星", "三星半"
std::optional<Rating> parse_spelt_number(std::string_view key) {
  static const auto numbers = split("one 一,two 二 两 兩,three 三,four 四,five 五", ',');
  for (size_t i = 0; i < numbers.size(); ++i) {
    for (const auto word : split(numbers[i], ' ')) {
      if (!key.starts_with(word)) continue;
      std::string rest(key.substr(word.size()));
      const int half = erase_and_count(rest, {"and a half", "半"});
      const int units = erase_and_count(rest, {"stars", "star", "星", "分"});
      erase_and_count(rest, {"颗", "顆", "级", "級", "好评", " ", "_", "-"});
      if (!rest.empty()) return std::nullopt;
      return Rating{static_cast<double>(i + 1) + half / 2.0, 0, units > 0 ? Form::kStars : Form::kCode};
    }
  }
  return std::nullopt;
}

// A point or a comma may stand before the fraction.
std::vector<double> numbers_in(std::string_view text) {
  std::string plain(text);
  std::ranges::replace(plain, ',', '.');
  std::vector<double> numbers;
  for (size_t start = plain.find_first_of(kDigits); start != std::string::npos;) {
    const size_t end = plain.find_first_not_of("0123456789.", start);
    const auto number = parse_number(std::string_view(plain).substr(start, end - start));
    if (!number) return {};
    numbers.push_back(*number);
    start = plain.find_first_of(kDigits, end);
  }
  return numbers;
}

std::optional<Rating> parse_number_in_text(std::string_view key) {
  if (key.starts_with('-')) return std::nullopt;
  const auto numbers = numbers_in(key);
  const bool has_unit = contains_any(key, {"star", "星", "★", "⭐"}) || key.ends_with("分");
  const Form form = has_unit ? Form::kStars : Form::kCode;
  if (numbers.size() == 1) return Rating{numbers[0] + (contains_any(key, {"星半"}) ? 0.5 : 0), 0, form};
  if (numbers.size() != 2) return std::nullopt;
  if (contains_any(key, {"/", " of ", "最多", "满分", "滿分", "共"})) {
    const bool is_usual_scale = numbers[1] == 5 || numbers[1] == 10 || numbers[1] == 100;
    if (!is_usual_scale || numbers[0] > numbers[1]) return std::nullopt;
    return Rating{numbers[0], numbers[1], Form::kStars};
  }
  // As in a CSS class: "a-star-4-5".
  const bool ends_with_half = key.ends_with("-5") || key.ends_with("_5");
  if (has_unit && ends_with_half && numbers[0] < 5) return Rating{numbers[0] + 0.5, 0, form};
  return std::nullopt;
}

// The 10 of "Rating (1-10)", "score out of 10" or "评分(10分制)".
std::optional<double> scale_in_name(std::string_view name) {
  const auto key = fold(name);
  const bool has_range = contains_any(key, {"0-", "1-", "0~", "1~", "0–", "1–", "0 to ", "1 to ", "1到", "0到"});
  if (!has_range && !contains_any(key, {"/", "out of", "满分", "滿分", "分制", "point"})) return std::nullopt;
  const auto numbers = numbers_in(key);
  if (numbers.empty() || numbers.back() < 3) return std::nullopt;
  return numbers.back();
}

}  // namespace

std::optional<Rating> parse_rating(std::string_view key) {
  if (const auto number = parse_number(key)) return Rating{*number};
  for (const auto parse : {parse_symbols, parse_words, parse_spelt_number, parse_number_in_text}) {
    if (const auto rating = parse(key)) return rating;
  }
  return std::nullopt;
}

bool spells_rating(std::string_view key) {
  const auto rating = parse_rating(key);
  return rating && (rating->form == Form::kStars || rating->form == Form::kWords);
}

bool means_unrated(std::string_view key) {
  static const auto markers = split(
      "-,--,—,/,?,none,unrated,not rated,no rating,not applicable,don't know,(blank),(skipped),无,無,暂无,暫無,未评分,"
      "未評分,无评分,暂无评分,未评价,未打分,不适用,(空),(跳过)",
      ',');
  return std::ranges::find(markers, key) != markers.end();
}

std::string_view polarity_of_rating(double value, double scale) {
  if (value == 0 && (scale == 5 || scale == 50)) return "";
  if (value * 10 < scale * 5) return "negative";
  return value * 10 < scale * 7 ? "neutral" : "positive";
}

void ScaleFinder::add(const Rating& rating) {
  if (rating.scale > 0) return;
  least_ = count_ == 0 ? rating.value : std::min(least_, rating.value);
  most_ = count_ == 0 ? rating.value : std::max(most_, rating.value);
  ++count_;
  if (rating.value > 5) ++above_five_;
  if (std::fmod(rating.value, 5) != 0) are_multiples_of_five_ = false;
  if (rating.form != Form::kNumber) has_codes_ = true;
  if (values_.size() < kEnoughValues) values_.insert(rating.value);
}

bool ScaleFinder::has_seen_enough() const {
  return count_ >= 200 && values_.size() == kEnoughValues && scale("").has_value();
}

std::optional<double> ScaleFinder::scale(std::string_view column_name) const {
  if (count_ == 0) return 5;
  if (least_ < 0) return std::nullopt;
  if (const auto named = scale_in_name(column_name)) {
    const bool fits = (*named == 5 || *named == 10) && most_ <= *named;
    return fits ? named : std::nullopt;
  }
  if (most_ > 10) {
    const bool is_tenfold = are_multiples_of_five_ && (most_ == 50 || (has_codes_ && most_ < 50));
    return is_tenfold ? std::optional<double>(50) : std::nullopt;
  }
  if (most_ > 5) {
    // Ratings up to 7 are a scale of their own, and a stray 9 among stars is a typo or a code for "no answer".
    const bool is_ten = most_ > 7 && above_five_ * 10 >= count_;
    return is_ten ? std::optional<double>(10) : std::nullopt;
  }
  // A few rows may miss the top by chance. Many that do are on a scale of 3 or 4, or are numbered classes.
  const bool is_five = most_ > 4 || has_codes_ || (count_ < 20 && least_ > 0 && most_ > 3);
  return is_five ? std::optional<double>(5) : std::nullopt;
}

}  // namespace sentio::tables
