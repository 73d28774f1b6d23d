#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sentio {

// The processes that train one model together. Each must make the same calls in the same order. This base class is a
// group of one.
class ProcessGroup {
 public:
  virtual ~ProcessGroup() = default;

  // Replaces the values with their sums over the ranks.
  virtual void all_reduce(std::span<float> /*values*/) {}
  // Replaces them with those of rank 0.
  virtual void broadcast(std::span<float> /*values*/) {}
  // What each rank gave, in their order.
  virtual std::vector<std::string> all_gather(std::string_view own) { return {std::string(own)}; }

  bool any(bool own) {
    float count = own ? 1 : 0;
    all_reduce({&count, 1});
    return count > 0;
  }

  // It alone writes files.
  bool is_rank_zero() const { return rank == 0; }

  int rank = 0;
  int size = 1;
  int local_rank = 0;  // among the ranks on its machine
  int local_size = 1;
};

}  // namespace sentio
