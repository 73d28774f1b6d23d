#include "execute/reports/extraction_score.h"

#include <set>

namespace sentio {

void ExtractionScore::add(const std::vector<Mention>& marked, const std::vector<Mention>& found) {
  std::set<Span> places;
  std::set<std::pair<Span, int32_t>> distinct;
  for (const Mention& target : marked) {
    spans.marked += places.insert(target.place).second ? 1 : 0;
    if (!distinct.emplace(target.place, target.label).second) continue;
    ++labelled_spans.marked;
    ++by_label[target.label].marked;
  }
  for (const Mention& target : found) {
    const auto count = [](Matches& matches, bool is_right) {
      ++matches.found;
      matches.right += is_right ? 1 : 0;
    };
    const bool is_right = distinct.contains({target.place, target.label});
    count(spans, places.contains(target.place));
    count(labelled_spans, is_right);
    count(by_label[target.label], is_right);
  }
}

bool is_among(const Mention& target, const std::vector<Mention>& targets) {
  return std::ranges::any_of(targets,
                             [&](auto& one) { return one.place == target.place && one.label == target.label; });
}

}  // namespace sentio
