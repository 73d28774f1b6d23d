#include "data_util/table/read/number_formats.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "data_util/table/durations.h"
#include "data_util/table/excel_values.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

using enum Cell::Kind;

bool has_only(std::string_view text, std::string_view letters) {
  return !text.empty() && text.find_first_not_of(letters) == std::string_view::npos;
}

// A format's code without its literal text, colours and conditions. Elapsed time, such as "[h]", leaves a "[".
std::string placeholders_of(std::string_view code) {
  std::string kept;
  for (size_t at = 0; at < code.size(); ++at) {
    const char letter = code[at];
    if (letter == '"' || letter == '[') {
      const size_t end = std::min(code.find(letter == '"' ? '"' : ']', at + 1), code.size());
      if (letter == '[' && has_only(code.substr(at + 1, end - at - 1), "hmsHMS")) kept += '[';
      at = end;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
    } else {
      kept += letter;
    }
  }
  return lower_case(kept);
}

}  // namespace

void NumberFormats::add_style(size_t format_id) {
  const auto custom = custom_.find(format_id);
  styles_.push_back(custom == custom_.end() ? built_in(format_id) : custom->second);
}

Cell NumberFormats::cell(double number, size_t style, std::string_view digits) const {
  constexpr double kDaysTo1904 = 1462;
  constexpr double kMostDays = 1e7;
  constexpr int64_t kMillisecondsInDay = 86'400'000;
  if (!std::isfinite(number)) return {"", kNull};
  const Format format = style < styles_.size() ? styles_[style] : Format{};
  if (format.kind == kDate) {
    const auto date = date_of_serial(number + (counts_from_1904_ && number >= 1 ? kDaysTo1904 : 0));
    if (date) return {*date, kDate};
  }
  if (format.kind == kDuration && std::abs(number) < kMostDays) {
    return {format_duration(std::llround(number * kMillisecondsInDay), 1000), kDuration};
  }

  // A long id keeps its digits. Any other number takes the fewest that give its value back.
  constexpr std::string_view kDigits = "0123456789";
  std::string text = has_only(digits, kDigits) && digits[0] != '0' ? std::string(digits) : fmt::format("{}", number);
  if (format.kind == kPercentage) return {std::move(text), kPercentage, format.decimals};
  if (text.size() < format.padded_digits && has_only(text, kDigits)) {
    return {fmt::format("{:0>{}}", text, format.padded_digits)};
  }
  return {std::move(text), kNumber};
}

// The dates from 27 to 36 and from 50 to 58 are East Asian.
NumberFormats::Format NumberFormats::built_in(size_t id) {
  if (id == 9) return {kPercentage, 0};
  if (id == 10) return {kPercentage, 2};
  if (id == 46) return {kDuration};
  const bool is_date =
      (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58);
  return {is_date ? kDate : kNumber};
}

NumberFormats::Format NumberFormats::parse(std::string_view code) {
  if (code.size() < 64 && has_only(code, "0")) return {kNumber, 0, static_cast<uint8_t>(code.size())};
  const auto placeholders = placeholders_of(code);
  if (placeholders.contains('[')) return {kDuration};
  if (placeholders.find_first_of("ymdhs") != std::string::npos) return {kDate};
  const size_t percent = placeholders.find('%');
  if (percent == std::string::npos) return {};
  const size_t point = placeholders.find('.');
  const size_t decimals = point < percent ? std::count(&placeholders[point], &placeholders[percent], '0') : 0;
  return {kPercentage, static_cast<uint8_t>(std::min<size_t>(decimals, UINT8_MAX))};
}

}  // namespace sentio::tables
