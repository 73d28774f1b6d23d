#include "getConfig/ini.h"

#include <map>

#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

bool starts_comment(char letter) {
  return letter == '#' || letter == ';';
}

// A comment after a value needs a space before it, so that "run#2.csv" stays whole. Quotes keep everything.
std::string_view value_of(std::string_view text) {
  const auto value = trim(text);
  if (value.starts_with('"') || value.starts_with('\'')) {
    const size_t close = value.find(value.front(), 1);
    const auto rest = trim(value.substr(close + 1));
    if (close != std::string_view::npos && (rest.empty() || starts_comment(rest.front()))) {
      return value.substr(1, close - 1);
    }
  }
  for (size_t i = 1; i < text.size(); ++i) {
    if (starts_comment(text[i]) && (text[i - 1] == ' ' || text[i - 1] == '\t')) return trim(text.substr(0, i));
  }
  return value;
}

}  // namespace

std::vector<Setting> parse_ini(std::string_view text, const Path& path) {
  std::vector<Setting> settings;
  std::map<std::string_view, int> line_of_key;
  int number = 0;
  for (const auto line : split(text, '\n')) {
    ++number;
    if (line.empty() || starts_comment(line.front())) continue;
    if (line.starts_with('[') && value_of(line).ends_with(']')) continue;
    const auto place = fmt::format("{}, line {}", path.string(), number);
    const size_t equals = line.find_first_of("=:");
    if (equals == std::string_view::npos) throw InputError("{}: expected `key = value` or `[section]`", place);

    Setting setting{std::string(trim(line.substr(0, equals))), std::string(value_of(line.substr(equals + 1))), place,
                    path.parent_path()};
    const auto [earlier, is_new] = line_of_key.emplace(find_option(setting).key, number);
    if (!is_new) throw InputError("{}: {} is set on line {} too; keep one", place, earlier->first, earlier->second);
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace sentio
