#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

namespace sentio {

// Numbers words from 0, in the order in which they were added.
class Vocabulary {
 public:
  static constexpr int32_t kAbsent = -1;

  Vocabulary() = default;
  // From one word on each line.
  explicit Vocabulary(std::string_view lines);
  std::string to_lines() const;

  // Adds the word if it is new, and returns its id.
  int32_t add(std::string_view word);

  // Gives the word the next id, even if it already has one.
  void append(std::string_view word);

  int32_t word2num(std::string_view word, int32_t otherwise = kAbsent) const {
    const auto found = numbers_.find(word);
    return found == numbers_.end() ? otherwise : found->second;
  }
  const std::string& num2word(int32_t number) const { return words_[number]; }
  int32_t size() const { return static_cast<int32_t>(words_.size()); }

 private:
  struct Hash : boost::hash<std::string_view> {
    using is_transparent = void;
    using is_avalanching = std::true_type;
  };

  std::vector<std::string> words_;
  boost::unordered_flat_map<std::string, int32_t, Hash, std::equal_to<>> numbers_;
};

}  // namespace sentio
