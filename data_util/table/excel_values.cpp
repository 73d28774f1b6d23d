#include "data_util/table/excel_values.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include <fmt/format.h>
#include <unicode/unistr.h>

#include "data_util/table/limits.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

namespace chrono = std::chrono;

constexpr chrono::sys_days kEpoch = chrono::year(1899) / 12 / 30;
constexpr double kFirstDay = 61;  // 1900-03-01; Excel counts 1900-02-29, which did not exist
constexpr double kFirstDayOfYear10000 = 2'958'466;
constexpr double kSecondsInDay = 86'400;
constexpr size_t kEscapeSize = 7;

// Whether `text` starts like `pattern`, in which 0 stands for a digit.
bool starts_with_pattern(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text.substr(0, pattern.size()), pattern, [](char letter, char wanted) {
    return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
  });
}

// The character of the escape that `text` starts with.
std::optional<char16_t> escape_at(std::string_view text) {
  if (text.size() < kEscapeSize || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  uint16_t unit = 0;
  if (std::from_chars(&text[2], &text[6], unit, 16).ptr != &text[6]) return std::nullopt;
  return unit;
}

}  // namespace

std::optional<std::string> date_of_serial(double days) {
  if (days < 0 || (days >= 1 && days < kFirstDay) || days >= kFirstDayOfYear10000) return std::nullopt;
  const auto moment = kEpoch + chrono::milliseconds(std::llround(days * kSecondsInDay * 1000));
  const auto midnight = chrono::floor<chrono::days>(moment);
  const chrono::hh_mm_ss clock(moment - midnight);
  auto time = fmt::format("{:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  if (clock.subseconds().count() > 0) time += fmt::format(".{:03}", clock.subseconds().count());
  if (days < 1) return time;
  const chrono::year_month_day day(midnight);
  return fmt::format("{}-{:02}-{:02}{}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()), moment == midnight ? "" : " " + time);
}

std::optional<double> serial_of_date(std::string_view date) {
  const auto part = [&](size_t start, size_t size) { return parse_number(date.substr(start, size)).value_or(0); };
  double days = 0;
  if (starts_with_pattern(date, "0000-00-00")) {
    const auto day = chrono::year(part(0, 4)) / static_cast<int>(part(5, 2)) / static_cast<int>(part(8, 2));
    days = (chrono::sys_days(day) - kEpoch).count();
    if (!day.ok() || days < kFirstDay) return std::nullopt;
    if (date.size() == 10) return days;
    date.remove_prefix(11);
  }
  // Excel has no time zones, and nothing finer than a millisecond.
  if (!starts_with_pattern(date, "00:00:00") || date.size() > 12 || !parse_number(date.substr(6))) return std::nullopt;
  return days + (part(0, 2) * 3600 + part(3, 2) * 60 + part(6, 6)) / kSecondsInDay;
}

std::string column_letters(size_t column) {
  std::string letters;
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26) letters.insert(0, 1, 'A' + (rest - 1) % 26);
  return letters;
}

size_t column_of_address(std::string_view address) {
  size_t number = 0;
  for (const char letter : address) {
    if (letter >= 'A' && letter <= 'Z' && number <= kMaxColumns) number = number * 26 + (letter - 'A' + 1);
  }
  return std::max<size_t>(number, 1) - 1;
}

void append_escaped_xml(std::string& xml, std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte == '&' || byte == '<' || byte == '>' || byte == '\r') {
      xml += fmt::format("&#{};", byte);
    } else if ((byte < ' ' && byte != '\n' && byte != '\t') || escape_at(text)) {
      xml += fmt::format("_x{:04X}_", byte);
    } else if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      xml += text.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
      text.remove_prefix(2);
    } else {
      xml += text[0];
    }
  }
}

void unescape_characters(std::string& text) {
  if (!text.contains("_x")) return;
  icu::UnicodeString units;  // UTF-16, since an emoji takes two escapes
  std::string_view rest = text;
  size_t at = rest.find("_x");
  while (at != std::string_view::npos) {
    if (const auto unit = escape_at(rest.substr(at))) {
      units.append(icu::UnicodeString::fromUTF8(rest.substr(0, at)));
      units.append(*unit);
      rest.remove_prefix(at + kEscapeSize);
      at = rest.find("_x");
    } else {
      at = rest.find("_x", at + 1);
    }
  }
  units.append(icu::UnicodeString::fromUTF8(rest));
  text.clear();
  units.toUTF8String(text);
}

}  // namespace sentio::tables
