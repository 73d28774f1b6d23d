#include "data_util/batch/packed_batch.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

namespace sentio {

Input Windowing::read_part(Input input) const {
  if (input.target.empty()) return {read_part(input.tokens), input.target};
  const auto size = static_cast<int32_t>(std::min(length, input.tokens.size()));
  const int32_t kept = std::min(size, input.target.size());
  const int32_t start = std::clamp<int32_t>(input.target.begin - (size - kept) / 2, 0, input.tokens.size() - size);
  return {input.tokens.subspan(start, size), {input.target.begin - start, input.target.begin - start + kept}};
}

int64_t Windowing::cost(std::span<const Input> inputs) const {
  const int64_t one_pass = std::ssize(read_part(inputs.front()).tokens);
  const bool is_one_pass = shares_texts && inputs.front().tokens.size() <= length;
  return is_one_pass ? one_pass : one_pass * std::ssize(inputs);
}

std::vector<int64_t> starts_of_texts(std::span<const Input> inputs) {
  std::vector<int64_t> starts;
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    const bool is_same_text =
        i > 0 && !inputs[i].target.empty() && std::ranges::equal(inputs[i].tokens, inputs[i - 1].tokens);
    if (!is_same_text) starts.push_back(i);
  }
  starts.push_back(std::ssize(inputs));
  return starts;
}

void PackedBatch::add(Tokens text, const Windowing& windowing) {
  special_tokens = windowing.special_tokens;
  text = windowing.read_part(text);
  const size_t windows = (text.size() + windowing.length - 1) / windowing.length;
  for (size_t window = 0; window < windows; ++window) {
    const size_t start = tokens.size();
    if (windowing.special_tokens) tokens.push_back(windowing.special_tokens->first);
    tokens.insert(tokens.end(), text.begin() + text.size() * window / windows,
                  text.begin() + text.size() * (window + 1) / windows);
    if (windowing.special_tokens) tokens.push_back(windowing.special_tokens->last);
    while (positions.size() < tokens.size()) positions.push_back(positions.size() - start);
    window_offsets.push_back(std::ssize(tokens));
  }
  text_offsets.push_back(std::ssize(tokens));
}

void PackedBatch::add(std::span<const Input> inputs, const Windowing& windowing) {
  Tokens last;
  for (const Input& whole : inputs) {
    const auto [text, target] = windowing.read_part(whole);
    const bool is_packed = windowing.shares_texts && !last.empty() && std::ranges::equal(text, last);
    if (!is_packed) add(text, windowing);
    last = text;
    const int64_t start = content_of(texts() - 1).begin;
    if (!target.empty()) targets.push_back({texts() - 1, start + target.begin, start + target.end});
  }
}

void PackedBatch::add_in_passages(std::span<const Input> inputs, const Windowing& windowing) {
  const Tokens text = inputs.front().tokens;
  std::vector allowed(text.size(), Break::kWord);
  for (const Input& input : inputs) {
    for (int32_t inside = input.target.begin + 1; inside < input.target.end; ++inside) allowed[inside] = Break::kNone;
  }
  auto next = inputs.begin();
  for (const Span passage : passages_of(allowed, windowing.length)) {
    add(text.subspan(passage.begin, passage.size()), windowing);
    const int64_t shift = content_of(texts() - 1).begin - passage.begin;
    for (; next != inputs.end() && next->target.begin < passage.end; ++next) {
      const Span target = next->target;
      if (target.empty()) continue;
      targets.push_back({texts() - 1, shift + target.begin, shift + std::min(target.end, passage.end)});
    }
  }
}

void PackedBatch::add_passage(Tokens passage, std::span<const Break> its_breaks, const Windowing& windowing) {
  add(passage, windowing);
  breaks.resize(tokens.size(), Break::kNone);
  std::ranges::copy(its_breaks, breaks.begin() + content_of(texts() - 1).begin);
}

void PackedBatch::mark_for_training(int32_t label, uint64_t seed) {
  labels.resize(texts(), label);
  for (; dropout_seeds.size() < tokens.size(); ++seed) dropout_seeds.push_back(static_cast<int32_t>(mix(seed)));
}

PackedBatch PackedBatch::with_targets_as_texts() const {
  ModelConfig unlimited;
  unlimited.sentence_size = std::numeric_limits<int>::max();
  PackedBatch both = *this;
  for (const auto& [text, begin, end] : targets) {
    both.add(Tokens(tokens).subspan(begin, end - begin), Windowing(unlimited, special_tokens));
    if (is_for_training()) both.mark_for_training(labels[text], mix(dropout_seeds[begin]));
  }
  return both;
}

PackedBatch PackedBatch::part(int64_t first, int64_t end) const {
  const int64_t start = window_offsets[first];
  const int64_t stop = window_offsets[end];
  PackedBatch part;
  part.tokens.assign(tokens.begin() + start, tokens.begin() + stop);
  part.positions.assign(positions.begin() + start, positions.begin() + stop);
  for (int64_t window = first + 1; window <= end; ++window)
    part.window_offsets.push_back(window_offsets[window] - start);
  part.text_offsets.push_back(stop - start);
  part.special_tokens = special_tokens;
  part.before = Tokens(tokens).first(start);
  return part;
}

std::vector<std::vector<int64_t>> group_by_tokens(const std::vector<int64_t>& lengths, int64_t budget,
                                                  int64_t threads) {
  const int64_t total = std::reduce(lengths.begin(), lengths.end());
  const int64_t rounds = std::max<int64_t>(1, (total + budget * threads - 1) / (budget * threads));
  std::vector<std::vector<int64_t>> groups(std::min(rounds * threads, std::ssize(lengths)));

  // The longest text goes to the lightest group, and so on down.
  std::vector<int64_t> texts(lengths.size());
  std::ranges::iota(texts, 0);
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
