#include "data_util/batch/ngram_counts.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

#include "data_util/io/npz.h"
#include "data_util/io/random.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// Bounds the size of a model, whatever the size of its data.
constexpr int64_t kMostCounts = 4'000'000;

// use(the run's hash) for each token and each length; a run that would start before the text has the hash 0.
void for_each_run(Tokens text, int longest, const auto& use) {
  for (int64_t last = 0; last < std::ssize(text); ++last) {
    uint64_t key = 0;
    for (int64_t first = last; first > last - longest; --first) use(key = first < 0 ? 0 : mix(key + text[first]));
  }
}

// Every run that occurs twice, and a few that do not. Most occur once, and a Bloom filter keeps those out of memory.
std::vector<uint64_t> repeated_runs(const Examples& train, const Windowing& windowing, int longest) {
  size_t tokens = 0;
  for (const auto& example : train) tokens += windowing.read_part(example.tokens).size();
  std::vector<uint64_t> seen(tokens * longest / 12 + 1);
  boost::unordered_flat_set<uint64_t> repeated;
  for (const auto& example : train) {
    for_each_run(windowing.read_part(example.tokens), longest, [&](uint64_t key) {
      const uint64_t bits = 1ULL << (key & 63) | 1ULL << (key >> 6 & 63) | 1ULL << (key >> 12 & 63);
      uint64_t& word = seen[(key >> 32) * seen.size() >> 32];
      if ((word & bits) == bits && key != 0) repeated.insert(key);
      word |= bits;
    });
  }
  std::vector<uint64_t> keys(repeated.begin(), repeated.end());
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

NgramCounts::NgramCounts(const Examples& train, const Windowing& windowing, int longest, int labels)
    : longest_(longest), labels_(labels), texts_(std::ssize(train)), keys_(repeated_runs(train, windowing, longest)) {
  index_keys();
  count(train, windowing);
  keep_commonest();
  index_keys();
}

NgramCounts::NgramCounts(const Path& npz, int longest, int labels) : longest_(longest), labels_(labels) {
  const NpzReader file(npz);
  keys_ = file.copy<uint64_t>("keys");
  counts_ = file.copy<int32_t>("counts");
  totals_ = file.copy<int64_t>("totals");
  const auto texts = file.array<int64_t>("texts");
  if (texts.size() != 1 || counts_.size() != keys_.size() * labels ||
      std::ssize(totals_) != int64_t{longest} * labels) {
    throw InputError("{} belongs to another model", npz.string());
  }
  texts_ = texts[0];
  int64_t most_holders = 0;
  for (int64_t row = 0; row < size(); ++row) {
    most_holders = std::max(most_holders, std::accumulate(counts(row).begin(), counts(row).end(), int64_t{0}));
  }
  const auto is_negative = [](auto count) { return count < 0; };
  if (texts_ > INT32_MAX || most_holders > texts_ || std::ranges::any_of(counts_, is_negative) ||
      std::ranges::any_of(totals_, is_negative)) {
    throw InputError("{} is damaged: its counts are impossible", npz.string());
  }
  index_keys();
}

void NgramCounts::save(const Path& npz) const {
  NpzWriter file(npz);
  file.add<uint64_t>("keys", keys_);
  file.add<int32_t>("counts", counts_);
  file.add<int64_t>("totals", totals_);
  file.add<int64_t>("texts", {&texts_, 1});
  file.commit();
}

void NgramCounts::find_rows(Tokens text, std::vector<int64_t>& rows) const {
  // Two passes, so that the lookups' cache misses overlap.
  const size_t first = rows.size();
  for_each_run(text, longest_, [&](uint64_t key) {
    __builtin_prefetch(keys_.data() + first_row_of_prefix_[key >> prefix_shift_]);
    rows.push_back(static_cast<int64_t>(key));
  });
  for (int64_t& row : std::span(rows).subspan(first)) {
    row = row_of(row);
    if (row != kAbsent && !counts_.empty()) __builtin_prefetch(&counts_[row * labels_]);
  }
}

void NgramCounts::count(const Examples& train, const Windowing& windowing) {
  counts_.assign(keys_.size() * labels_, 0);
  totals_.assign(static_cast<size_t>(longest_) * labels_, 0);
  std::vector<int32_t> last_text(keys_.size(), -1);
  std::vector<int64_t> rows;
  for (int32_t text = 0; text < texts_; ++text) {
    const int32_t label = train[text].label;
    rows.clear();
    find_rows(windowing.read_part(train[text].tokens), rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] != kAbsent && std::exchange(last_text[rows[i]], text) == text) continue;
      if (rows[i] != kAbsent) ++counts_[rows[i] * labels_ + label];
      ++totals_[i % longest_ * labels_ + label];
    }
  }
}

void NgramCounts::keep_commonest() {
  std::vector<int32_t> holders(keys_.size());
  for (int64_t row = 0; row < size(); ++row) holders[row] = std::reduce(counts(row).begin(), counts(row).end());
  int32_t too_few = 1;
  if (const int64_t room = kMostCounts / labels_; size() > room) {
    auto ranked = holders;
    std::ranges::nth_element(ranked, ranked.begin() + room, std::greater());
    too_few = std::max(too_few, ranked[room]);
  }
  std::vector<uint64_t> kept_keys;
  std::vector<int32_t> kept_counts;
  for (int64_t row = 0; row < size(); ++row) {
    if (holders[row] <= too_few) continue;
    kept_keys.push_back(keys_[row]);
    kept_counts.insert(kept_counts.end(), counts(row).begin(), counts(row).end());
  }
  keys_ = std::move(kept_keys);
  counts_ = std::move(kept_counts);
}

void NgramCounts::index_keys() {
  const int bits = std::max<int>(1, std::bit_width(keys_.size()));
  prefix_shift_ = 64 - bits;
  first_row_of_prefix_.assign((size_t{1} << bits) + 1, 0);
  for (const uint64_t key : keys_) ++first_row_of_prefix_[(key >> prefix_shift_) + 1];
  std::partial_sum(first_row_of_prefix_.begin(), first_row_of_prefix_.end(), first_row_of_prefix_.begin());
}

int64_t NgramCounts::row_of(uint64_t key) const {
  const uint64_t prefix = key >> prefix_shift_;
  for (uint32_t row = first_row_of_prefix_[prefix]; row < first_row_of_prefix_[prefix + 1]; ++row) {
    if (keys_[row] == key) return row;
  }
  return kAbsent;
}

}  // namespace sentio
