#include "data_util/batch/ngram_counts.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/files.h"

namespace sentio {
namespace {

TEST_CASE("n-gram counts equal those counted plainly, and survive a save") {
  constexpr int kLongest = 3;
  constexpr int kLabels = 3;
  std::vector<std::vector<int32_t>> texts(200);
  Examples train;
  std::map<std::vector<int32_t>, std::set<size_t>> holders;
  const auto run_at = [](const std::vector<int32_t>& text, int last, int length) {
    return length > last + 1 ? std::vector<int32_t>() : std::vector(&text[last - length + 1], &text[last] + 1);
  };
  for (size_t i = 0; i < texts.size(); ++i) {
    for (size_t j = 0; j <= i % 9; ++j) texts[i].push_back(static_cast<int32_t>(mix(i, j) % 12));
    train.push_back({texts[i], static_cast<int32_t>(i % kLabels)});
    for (int run = 0; run < std::ssize(texts[i]) * kLongest; ++run) {
      holders[run_at(texts[i], run / kLongest, run % kLongest + 1)].insert(i);
    }
  }
  holders.erase(std::vector<int32_t>());

  const test::Scratch scratch;
  NgramCounts(train, Windowing(make_config({})), kLongest, kLabels).save(scratch / "ngrams.npz");
  const NgramCounts counts(scratch / "ngrams.npz", kLongest, kLabels);
  CHECK(counts.size() == std::ranges::count_if(holders, [](const auto& entry) { return entry.second.size() > 1; }));
  for (const auto& text : texts) {
    std::vector<int64_t> rows;
    counts.find_rows(text, rows);
    for (int run = 0; run < std::ssize(rows); ++run) {
      const auto& those = holders[run_at(text, run / kLongest, run % kLongest + 1)];
      REQUIRE((rows[run] == NgramCounts::kAbsent) == (those.size() < 2));
      std::vector<int32_t> expected(kLabels);
      for (const size_t holder : those) ++expected[holder % kLabels];
      if (those.size() > 1) REQUIRE(std::ranges::equal(counts.counts(rows[run]), expected));
    }
  }
  CHECK_THROWS(NgramCounts(scratch / "ngrams.npz", kLongest, kLabels + 1));
}

}  // namespace
}  // namespace sentio
