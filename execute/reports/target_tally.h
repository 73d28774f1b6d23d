#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace sentio {

// Equal for spellings that differ only in case, spacing or English number: "Battery", "batteries".
std::string target_key(std::string_view target);

// How often each target got each label.
class TargetTally {
 public:
  struct Entry {
    std::string target;           // its commonest spelling
    std::vector<int64_t> counts;  // by label
    int64_t total = 0;
  };

  explicit TargetTally(int32_t labels = 0) : labels_(labels) {}

  void add(std::string_view target, int32_t label);

  // The most mentioned first.
  std::vector<Entry> entries() const;

 private:
  struct Spellings : Entry {
    std::map<std::string, int64_t, std::less<>> uses;
  };

  int32_t labels_;
  std::map<std::string, Spellings> by_key_;
};

}  // namespace sentio
