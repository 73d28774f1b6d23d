#include "data_util/text/targets.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "data_util/text/folding.h"

namespace sentio {
namespace {

std::vector<Span> places_as_words(std::string_view text, std::string_view target) {
  thread_local WordSplitter text_splitter;
  thread_local WordSplitter target_splitter;
  std::vector<Span> word_places;
  const auto& words = text_splitter.split(text, &word_places);
  const auto& wanted = target_splitter.split(target);
  std::vector<Span> places;
  if (wanted.empty()) return places;
  auto match = std::ranges::search(words, wanted).begin();
  while (match != words.end()) {
    const size_t first = match - words.begin();
    places.push_back({word_places[first].begin, word_places[first + wanted.size() - 1].end});
    match = std::search(match + std::ssize(wanted), words.end(), wanted.begin(), wanted.end());
  }
  return places;
}

// As "waiter" in "waiter's" or "waiters", but not "ice" in "service".
std::vector<Span> places_at_starts_of_words(std::string_view text, std::string_view target) {
  std::vector<Span> word_places;
  WordSplitter().split(text, &word_places);
  const auto folded = fold(target);
  std::vector<Span> places;
  for (const Span word : word_places) {
    const auto end = static_cast<int32_t>(std::min(text.size(), word.begin + target.size()));
    const Span place = whole_letters(text, {word.begin, end});
    if (fold(place.of(text)) == folded) places.push_back(place);
  }
  return places;
}

}  // namespace

std::vector<Span> find_target(std::string_view text, std::string_view target, std::optional<double> offset) {
  target = trim_unicode(target);
  if (target.empty() || target.size() > kLongestTarget) return {};
  size_t at = 0;
  for (int64_t letters = 0; offset && static_cast<double>(letters) < *offset && at < text.size(); ++letters) {
    next_letter(text, at);
  }
  const auto start = static_cast<int32_t>(at);
  if (offset && text.substr(at).starts_with(target)) return {{start, start + static_cast<int32_t>(target.size())}};

  auto places = places_as_words(text, target);
  if (places.empty()) places = places_at_starts_of_words(text, target);
  std::ranges::stable_sort(places, {}, [&](Span place) { return std::abs(place.begin - start); });
  if (offset && !places.empty() && places[0].begin == start) places.resize(1);
  return places;
}

Span tokens_over(Span bytes, std::span<const Span> places) {
  const auto first = std::ranges::find_if(places, [&](Span place) { return place.end > bytes.begin; });
  const auto end = std::find_if(first, places.end(), [&](Span place) { return place.begin >= bytes.end; });
  if (bytes.empty() || first == end) return {};
  return {static_cast<int32_t>(first - places.begin()), static_cast<int32_t>(end - places.begin())};
}

int64_t offset_of(Span bytes, std::string_view text) {
  return count_code_points(text.substr(0, bytes.begin));
}

}  // namespace sentio
