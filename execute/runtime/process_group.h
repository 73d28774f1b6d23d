#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sentio {

// The processes that train one model together. Each must make the same calls in the same order. This one is alone.
class ProcessGroup {
 public:
  virtual ~ProcessGroup() = default;

  // Replaces the values with their sums over the members.
  virtual void all_reduce(std::span<float> /*values*/) {}
  virtual void broadcast(std::span<float> /*values*/) {}
  // What each member gave, by rank.
  virtual std::vector<std::string> gather(std::string_view own) { return {std::string(own)}; }

  std::string from_leader(std::string_view own) { return gather(is_rank_zero() ? own : "").front(); }
  bool any(bool own) {
    float count = own ? 1 : 0;
    all_reduce({&count, 1});
    return count > 0;
  }

  // The leader alone writes.
  bool is_rank_zero() const { return rank == 0; }

  int rank = 0;
  int size = 1;
  int local_rank = 0;  // among the members on its machine
  int local_size = 1;
};

}  // namespace sentio
