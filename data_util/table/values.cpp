#include "data_util/table/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "getConfig/strings.h"

namespace sentio::tables {

bool is_blank(const Cell& cell) {
  if (cell.text.empty()) return true;
  return static_cast<unsigned char>(cell.text[0]) <= ' ' && trim(cell.text).empty();
}

bool is_blank(const Row& row) {
  return std::ranges::all_of(row.cells, [](const Cell& cell) { return is_blank(cell); });
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.contains(part); });
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool fits_double(std::string_view number) {
  if (!parse_number(number)) return false;
  auto digits = number.substr(0, number.find_first_of("eE"));
  digits.remove_prefix(std::min(digits.find_first_not_of("+-0."), digits.size()));
  // Excel shows 15 digits, and a fraction that was printed from a double has up to 17 and a point.
  return digits.size() <= (number.contains('.') ? 18 : 15);
}

bool looks_like_formula(std::string_view text) {
  const size_t start = text.find_first_not_of("'\t\r");
  return start < text.size() && std::string_view("=+-@").contains(text[start]) && !parse_number(text.substr(start));
}

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (letter == '\n') {
      json += "\\n";
    } else if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      if (letter == '"' || letter == '\\') json += '\\';
      json += letter;
    }
  }
  json += '"';
}

void append_json_value(std::string& json, const Cell& cell) {
  using enum Cell::Kind;
  if (cell.kind == kNull) {
    json += "null";
  } else if (cell.kind == kBoolean || cell.kind == kJson || (cell.kind == kNumber && parse_number(cell.text))) {
    json += cell.text;
  } else {
    append_json_string(json, cell.text);
  }
}

}  // namespace sentio::tables
