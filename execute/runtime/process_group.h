#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace sentio {

// The processes that train one model together. Each must make the same calls in the same order. This one is alone.
class Team {
 public:
  virtual ~Team() = default;

  // Replaces the values with their sums over the members.
  virtual void add_up(std::span<float> /*values*/) {}
  virtual void copy_from_leader(std::span<float> /*values*/) {}
  // What each member gave, by rank.
  virtual std::vector<std::string> gather(std::string_view own) { return {std::string(own)}; }

  std::string from_leader(std::string_view own) { return gather(leads() ? own : "").front(); }
  bool any(bool own) {
    float count = own ? 1 : 0;
    add_up({&count, 1});
    return count > 0;
  }

  // The leader alone writes.
  bool leads() const { return rank == 0; }

  int rank = 0;
  int size = 1;
  int seat = 0;  // among the members on its machine
  int seats = 1;
};

}  // namespace sentio
