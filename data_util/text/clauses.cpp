#include "data_util/text/clauses.h"

#include <algorithm>

#include "data_util/text/vocabulary.h"

namespace sentio {
namespace {

constexpr size_t kShortestClause = 3;  // words

// Words are folded, so this punctuation covers its Chinese forms too.
bool divides_clauses(std::string_view word) {
  static const Vocabulary dividers(
      ",\n;\n:\n.\n!\n?\n(\n)\n。\nbut\nand\nso\nbecause\nalthough\nthough\nwhen\nwhile\n");
  return dividers.word2num(word) != Vocabulary::kAbsent;
}

// The punctuation at the end of a text, with any space before it.
std::string_view final_punctuation(std::string_view text, std::span<const std::string_view> words,
                                   std::span<const Span> places) {
  if (words.size() < 2 || !divides_clauses(words.back())) return {};
  return Span{places[places.size() - 2].end, places.back().end}.of(text);
}

// It must look like the text that it came from, or a model would tell the two apart by that alone.
std::string as_sentence(std::string_view clause, std::string_view text, std::string_view punctuation) {
  std::string sentence(clause);
  const bool has_capital = text.front() >= 'A' && text.front() <= 'Z';
  if (has_capital && sentence.front() >= 'a' && sentence.front() <= 'z') sentence.front() += 'A' - 'a';
  sentence += punctuation;
  return sentence;
}

}  // namespace

std::vector<std::string> clauses_without_targets(std::string_view text, std::span<const Span> targets) {
  WordSplitter splitter;
  std::vector<Span> places;
  const auto& words = splitter.split(text, &places);
  std::vector<std::string> sentences;
  for (size_t first = 0, end = 0; first < words.size(); first = end + 1) {
    end = std::find_if(words.begin() + first, words.end(), divides_clauses) - words.begin();
    if (end - first < kShortestClause) continue;
    const Span clause{places[first].begin, places[end - 1].end};
    const auto overlaps = [&](Span target) { return target.begin < clause.end && clause.begin < target.end; };
    if (std::ranges::any_of(targets, overlaps)) continue;
    sentences.push_back(as_sentence(clause.of(text), text, final_punctuation(text, words, places)));
  }
  return sentences;
}

}  // namespace sentio
