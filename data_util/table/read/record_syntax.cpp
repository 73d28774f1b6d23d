#include "data_util/table/read/record_syntax.h"

#include <regex>

#include "data_util/table/read/text_stream.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr size_t kStartBytes = 200;

bool starts_with(std::string_view text, const std::regex& pattern) {
  const auto start = text.substr(0, kStartBytes);
  return std::regex_search(start.begin(), start.end(), pattern, std::regex_constants::match_continuous);
}

// Whether most of the first lines start as a record does, perhaps after a number or inside a string.
bool has_records_on_lines(std::string_view text) {
  static const std::regex record(R"([\d\s:.,"-]*\[?\{\s*(\\?"|')[^"']+["']\s*:)");
  constexpr int kLinesSeen = 20;
  int lines = 0;
  int records = 0;
  while (!text.empty() && lines < kLinesSeen) {
    const Line line = first_line(text);
    ++lines;
    if (starts_with(line.text, record)) ++records;
    text = trim(text.substr(line.size_with_end));
  }
  return 2 * records > lines;
}

}  // namespace

// A review may start with a bracket too, as in "[smile] tasty".
bool starts_json(std::string_view text) {
  while (text.starts_with("//") || text.starts_with("```")) text = trim(text.substr(first_line(text).size_with_end));
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const auto inside = trim(text.substr(1));
  const std::string_view openings = text[0] == '{' ? R"("})" : R"("{[]/)";
  return !inside.empty() && openings.contains(inside[0]);
}

void refuse_near_json(const Source& source, std::string_view text) {
  // Most files need no closer look.
  if (text.substr(0, 10 * kStartBytes).find_first_of("{[(") == std::string_view::npos) return;
  static const std::regex literal(
      R"([\[(\s]*(\{\s*(u?'[^']*'\s*:|\w+\s*:\s*['"])|[\[(]\s*u?'[^'\n]*'\s*,\s*[u'"\d-]))");
  static const std::regex script(R"([\w$. ]+(\(|=)\s*(\[\s*)?\{\s*["'])");
  if (starts_with(text, literal)) {
    source.fail(
        "it holds Python or JavaScript literals, not JSON; write each record with json.dumps or JSON.stringify");
  }
  if (starts_with(text, script)) source.fail("it is JSON inside a script; remove what stands around the brackets");
  if (!starts_json(text) && has_records_on_lines(text)) {
    source.fail("it holds JSON records among other text; leave one object on each line, and nothing else");
  }
}

}  // namespace sentio::tables
