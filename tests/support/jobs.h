#pragma once

#include <array>
#include <map>
#include <string>

#include <fmt/format.h>

#include "data_util/random.h"
#include "getConfig/config.h"
#include "support/files.h"

namespace sentio::test {

using Keys = std::map<std::string, std::string>;

// A job that reads reviews.csv in the scratch folder and trains into model/ there.
inline Config job(const Scratch& scratch, Keys keys = {}) {
  keys.insert({{"train_data", "reviews.csv"}, {"model_dir", "model"}});
  std::vector<Setting> settings;
  for (const auto& [key, value] : keys) settings.push_back({key, value, "test", scratch / ""});
  return make_config(settings);
}

// A CSV of distinct reviews, one in three negative, whose label one word gives away among neutral ones.
inline std::string easy_reviews(int rows, uint64_t seed = 0) {
  constexpr std::array kNeutral{"the", "room", "was", "on", "monday", "we", "ate", "rice", "房", "间", "饭", "了"};
  std::string csv = "text,label\n";
  for (int row = 0; row < rows; ++row) {
    const bool is_negative = row % 3 == 0;
    const uint64_t length = 4 + mix(seed, row) % 12;
    for (uint64_t word = 0; word < length; ++word) {
      if (word == row % length) csv += is_negative ? "awful " : "great ";
      csv += fmt::format("{} ", kNeutral[mix(seed, row, word) % kNeutral.size()]);
    }
    csv += fmt::format("n{}x{},{}\n", seed, row, is_negative ? "negative" : "positive");
  }
  return csv;
}

}  // namespace sentio::test
