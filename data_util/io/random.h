#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

// Counter-based random numbers, with no state to save: each is a hash of its inputs, such as (seed, step).
namespace sentio {

constexpr uint64_t mix(uint64_t value) {  // SplitMix64
  value += 0x9E3779B97F4A7C15;
  value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
  value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
  return value ^ (value >> 31);
}

constexpr uint64_t mix(uint64_t first, uint64_t second, auto... rest) {
  return mix(mix(first) ^ second, rest...);
}

// True with this probability, if the seed is well mixed.
constexpr bool chance(uint64_t seed, double probability) {
  return static_cast<double>(seed >> 11) < probability * 0x1p53;
}

// 0 to count - 1 in an order that, unlike std::shuffle's, is the same with every standard library.
inline std::vector<int64_t> permutation(int64_t count, uint64_t seed) {
  std::vector<int64_t> order(count);
  std::ranges::iota(order, 0);
  for (int64_t i = count - 1; i > 0; --i) std::swap(order[i], order[mix(seed, i) % (i + 1)]);
  return order;
}

}  // namespace sentio
