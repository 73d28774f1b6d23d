#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/dataset/labels.h"
#include "execute/prediction/prediction.h"
#include "getConfig/config.h"

namespace sentio {

// Equal for spellings that differ only in case, spacing or English number: "Battery", "batteries".
std::string target_key(std::string_view target);

// How often each target got each label, and the sentences that said so most surely.
class TargetTally {
 public:
  struct Example {
    std::string sentence;
    float confidence = 0;
  };

  struct Entry {
    std::string target;           // its commonest spelling
    std::vector<int64_t> counts;  // by label
    int64_t total = 0;
    std::vector<std::vector<Example>> examples;  // by label, the surest first
  };

  TargetTally(int32_t labels, bool keeps_examples) : labels_(labels), keeps_examples_(keeps_examples) {}

  void add(const Answer& answer, std::string_view text);

  // The most mentioned first.
  std::vector<Entry> entries() const;

  // A row for each entry, in the format of the extension.
  void write(const Path& path, const Labels& labels) const;

 private:
  struct Spellings : Entry {
    std::map<std::string, int64_t, std::less<>> uses;
  };

  int32_t labels_;
  bool keeps_examples_;
  std::map<std::string, Spellings> by_key_;
};

}  // namespace sentio
