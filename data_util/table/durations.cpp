#include "data_util/table/durations.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

std::optional<int64_t> parse_digits(std::string_view text) {
  constexpr size_t kMostDigits = 9;  // so many hours still fit in microseconds
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || text.size() > kMostDigits) return std::nullopt;
  return value;
}

}  // namespace

std::string format_duration(int64_t ticks, int64_t ticks_per_second) {
  const uint64_t size = ticks < 0 ? -static_cast<uint64_t>(ticks) : ticks;
  const uint64_t seconds = size / ticks_per_second;
  const uint64_t nanoseconds = size % ticks_per_second * (1'000'000'000 / ticks_per_second);
  auto text = fmt::format("{}{:02}:{:02}:{:02}", ticks < 0 ? "-" : "", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (nanoseconds == 0) return text;
  text += fmt::format(".{:09}", nanoseconds);
  text.resize(text.find_last_not_of('0') + 1);
  return text;
}

std::optional<int64_t> microseconds_of_duration(std::string_view text) {
  constexpr size_t kDecimals = 6;
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const size_t point = std::min(text.find('.'), text.size());
  const auto parts = split(text.substr(0, point), ':');
  std::string decimals(text.substr(std::min(point + 1, text.size())));
  if (parts.size() != 3 || decimals.size() > kDecimals) return std::nullopt;
  decimals.resize(kDecimals, '0');

  const auto hours = parse_digits(parts[0]);
  const auto minutes = parse_digits(parts[1]);
  const auto seconds = parse_digits(parts[2]);
  const auto fraction = parse_digits(decimals);
  if (!hours || !minutes || !seconds || !fraction) return std::nullopt;
  const int64_t total = (*hours * 3600 + *minutes * 60 + *seconds) * 1'000'000 + *fraction;
  return is_negative ? -total : total;
}

}  // namespace sentio::tables
