#include "data_util/packed_batch.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace sentio {

void PackedBatch::add(Tokens text, const Windowing& windowing) {
  text = windowing.read_part(text);
  const size_t windows = (text.size() + windowing.length - 1) / windowing.length;
  for (size_t window = 0; window < windows; ++window) {
    const size_t start = tokens.size();
    if (windowing.frame) tokens.push_back(windowing.frame->first);
    tokens.insert(tokens.end(), text.begin() + text.size() * window / windows,
                  text.begin() + text.size() * (window + 1) / windows);
    if (windowing.frame) tokens.push_back(windowing.frame->last);
    while (positions.size() < tokens.size()) positions.push_back(positions.size() - start);
    window_offsets.push_back(std::ssize(tokens));
  }
  text_offsets.push_back(std::ssize(tokens));
}

void PackedBatch::add_for_training(Tokens text, int32_t label, const Windowing& windowing, uint64_t noise_key) {
  labels.push_back(label);
  add(text, windowing);
  while (noise.size() < tokens.size()) noise.push_back(static_cast<int32_t>(mix(noise_key++)));
}

std::vector<std::vector<int64_t>> deal_by_tokens(const std::vector<int64_t>& lengths, int64_t budget, int64_t threads) {
  const int64_t total = std::reduce(lengths.begin(), lengths.end());
  const int64_t rounds = std::max<int64_t>(1, (total + budget * threads - 1) / (budget * threads));
  std::vector<std::vector<int64_t>> groups(std::min(rounds * threads, std::ssize(lengths)));

  // The longest text goes to the lightest group, and so on down.
  std::vector<int64_t> texts(lengths.size());
  std::iota(texts.begin(), texts.end(), 0);
  std::ranges::stable_sort(texts, std::greater(), [&](int64_t text) { return lengths[text]; });
  using Load = std::pair<int64_t, size_t>;  // tokens, group
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (size_t group = 0; group < groups.size(); ++group) loads.emplace(0, group);
  for (const int64_t text : texts) {
    const auto [load, group] = loads.top();
    loads.pop();
    groups[group].push_back(text);
    loads.emplace(load + std::max<int64_t>(1, lengths[text]), group);
  }
  return groups;
}

}  // namespace sentio
