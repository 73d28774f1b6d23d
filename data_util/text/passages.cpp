#include "data_util/text/passages.h"

#include <algorithm>

namespace sentio {

std::vector<Break> breaks_before(std::span<const Span> places, std::string_view text, size_t length) {
  thread_local WordSplitter splitter;
  std::vector<Span> words;
  splitter.split(text, &words);
  std::vector breaks(places.size(), Break::kWord);
  auto word = words.begin();
  for (size_t token = 1; token < places.size(); ++token) {
    const int32_t start = places[token].begin;
    word = std::find_if(word, words.end(), [&](Span place) { return place.end > start; });
    const auto rest_of_word = word != words.end() && word->begin < start ? Span{start, word->end}.of(text) : "";
    const bool is_inside = !rest_of_word.empty() && rest_of_word != "'s" && rest_of_word != "’s";
    if (is_inside || start < places[token - 1].end) breaks[token] = Break::kNone;
  }
  if (places.size() <= length) return breaks;
  for (const int32_t start : sentence_breaks(text)) {
    const size_t token = std::ranges::upper_bound(places, start, {}, &Span::end) - places.begin();
    if (token < breaks.size() && breaks[token] == Break::kWord) breaks[token] = Break::kSentence;
  }
  return breaks;
}

std::vector<Span> passages_of(std::span<const Break> breaks, size_t length, size_t usual) {
  std::vector<Span> passages;
  for (size_t begin = 0, end = 0; begin < breaks.size(); begin = end) {
    end = std::min(begin + length, breaks.size());
    for (size_t earlier = end - 1; end < breaks.size() && earlier > begin; --earlier) {
      if (breaks[earlier] > breaks[end]) end = earlier;
    }
    for (size_t earlier = end - 1; end - begin > usual && earlier > begin; --earlier) {
      if (breaks[earlier] == Break::kSentence) end = earlier;
    }
    passages.push_back({static_cast<int32_t>(begin), static_cast<int32_t>(end)});
  }
  return passages;
}

}  // namespace sentio
