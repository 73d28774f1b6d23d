#include "execute/reports/extraction_score.h"

#include <set>

namespace sentio {

void ExtractionScore::add(const std::vector<LabelledSpan>& marked, const std::vector<LabelledSpan>& found) {
  std::set<Span> places;
  std::set<std::pair<Span, int32_t>> distinct;
  for (const LabelledSpan& target : marked) {
    places.insert(target.place);
    distinct.emplace(target.place, target.label);
  }
  spans.marked += std::ssize(places);
  labelled_spans.marked += std::ssize(distinct);
  for (const auto& [place, label] : distinct) ++by_label[label].marked;
  for (const LabelledSpan& target : found) {
    const auto count = [](Matches& matches, bool is_right) {
      ++matches.found;
      if (is_right) ++matches.right;
    };
    const bool is_right = distinct.contains({target.place, target.label});
    count(spans, places.contains(target.place));
    count(labelled_spans, is_right);
    count(by_label[target.label], is_right);
  }
}

bool is_among(const LabelledSpan& target, const std::vector<LabelledSpan>& targets) {
  return std::ranges::any_of(targets,
                             [&](auto& one) { return one.place == target.place && one.label == target.label; });
}

}  // namespace sentio
