#include "data_util/dataset/split.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "data_util/io/random.h"

namespace sentio {

std::vector<uint8_t> stratified_split(const std::vector<SplitRow>& rows, const std::vector<double>& shares,
                                      uint64_t seed) {
  std::vector<std::tuple<uint64_t, int32_t, uint32_t>> order;  // shuffled key, label, row
  order.reserve(rows.size());
  for (const auto& row : rows) order.emplace_back(mix(seed, row.text_key), row.label, order.size());
  std::ranges::sort(order);

  std::vector<uint8_t> parts(rows.size());
  std::map<int32_t, std::vector<double>> counts_by_label;
  for (auto first = order.begin(); first != order.end();) {
    const auto [key, label, row] = *first;
    const auto last = std::find_if(first, order.end(), [&](const auto& other) { return std::get<0>(other) != key; });
    const auto size = static_cast<double>(last - first);
    auto& counts = counts_by_label.try_emplace(label, shares.size()).first->second;
    // The part that would be least full with these rows in it.
    size_t part = 0;
    for (size_t other = 1; other < shares.size(); ++other) {
      if ((counts[other] + size) * shares[part] < (counts[part] + size) * shares[other]) part = other;
    }
    counts[part] += size;
    for (; first != last; ++first) parts[std::get<2>(*first)] = part;
  }
  return parts;
}

std::vector<uint8_t> mark_repeats(const std::vector<SplitRow>& rows) {
  std::vector<std::tuple<uint64_t, uint64_t, uint32_t>> order;  // text, label in an order that favours none, row
  order.reserve(rows.size());
  for (const auto& row : rows) order.emplace_back(row.text_key, mix(row.text_key, row.label), order.size());
  std::ranges::sort(order);

  std::vector<uint8_t> marks(rows.size(), 1);
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    size_t kept = first;
    size_t most_votes = 0;
    size_t first_of_label = first;
    for (; end < order.size() && std::get<0>(order[end]) == std::get<0>(order[first]); ++end) {
      if (std::get<1>(order[end]) != std::get<1>(order[first_of_label])) first_of_label = end;
      const size_t votes = end - first_of_label + 1;
      if (votes <= most_votes) continue;
      most_votes = votes;
      kept = first_of_label;
    }
    marks[std::get<2>(order[kept])] = 0;
  }
  return marks;
}

}  // namespace sentio
