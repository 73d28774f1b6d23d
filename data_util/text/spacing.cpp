#include "data_util/text/spacing.h"

#include <algorithm>
#include <vector>

#include "getConfig/strings.h"

namespace sentio {
namespace {

// The Penn Treebank's names for brackets.
std::string_view unescaped(std::string_view word) {
  if (word == "-LRB-") return "(";
  return word == "-RRB-" ? ")" : word;
}

bool attaches_to_previous_word(std::string_view word) {
  static const auto endings = split("n't 's 'm 're 've 'll 'd", ' ');
  if (word.empty()) return false;
  return word.find_first_not_of(",.;:!?)%") == std::string_view::npos || std::ranges::contains(endings, word);
}

}  // namespace

std::string with_natural_spacing(std::string_view text, std::span<Span> spans) {
  std::string natural;
  std::vector<Span> new_places(text.size());  // of each byte
  bool needs_space = false;
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(' ', begin), text.size());
    const auto word = unescaped(text.substr(begin, end - begin));
    if (needs_space && !attaches_to_previous_word(word)) natural += ' ';
    const auto start = static_cast<int32_t>(natural.size());
    natural += word;
    const auto size = static_cast<int32_t>(natural.size());
    for (size_t byte = begin; byte <= end && byte < text.size(); ++byte) {
      const int32_t place = std::min(start + static_cast<int32_t>(byte - begin), size);
      new_places[byte] = {place, std::min(place + 1, size)};
    }
    needs_space = word != "(" && word != "$";
  }
  for (Span& span : spans) {
    if (!span.empty()) span = {new_places[span.begin].begin, new_places[span.end - 1].end};
  }
  return natural;
}

}  // namespace sentio
