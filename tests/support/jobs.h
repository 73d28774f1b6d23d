#pragma once

#include <array>
#include <map>
#include <string>

#include <fmt/format.h>

#include "data_util/dataset/prepare.h"
#include "data_util/io/random.h"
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

inline std::unique_ptr<Dataset> prepare_files(const Config& config) {
  return prepare(config, sources_of(config));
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

// A CSV of sentences about two things each, which the word after each one judges. Half of them disagree.
inline std::string targeted_reviews(int sentences) {
  constexpr std::array kThings{"food", "waiter", "wine list", "room", "price", "view"};
  std::string csv = "text,target,label\n";
  for (int row = 0; row < sentences; ++row) {
    const std::array things{kThings[row % 6], kThings[(row + 1 + mix(row) % 5) % 6]};
    const std::array is_good{mix(row, 1) % 2 == 0, mix(row, 2) % 2 == 0};
    const auto text = fmt::format("the {} was {} but on day n{} we thought that the {} was {}", things[0],
                                  is_good[0] ? "great" : "awful", row, things[1], is_good[1] ? "great" : "awful");
    for (const int i : {0, 1}) csv += fmt::format("{},{},{}\n", text, things[i], is_good[i] ? "positive" : "negative");
  }
  return csv;
}

}  // namespace sentio::test
