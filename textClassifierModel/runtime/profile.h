#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace sentio {

// Adds the time of its scope to a named row of the profile, when one is being taken. Scopes do not nest.
class Timed {
 public:
  explicit Timed(std::string_view name, double flops = 0);
  Timed(const Timed&) = delete;
  Timed& operator=(const Timed&) = delete;
  ~Timed();

 private:
  std::string_view name_;
  double flops_;
  std::chrono::steady_clock::time_point start_;
};

void start_profile();

// A table of the time since start_profile(), by op.
std::string profile_table();

}  // namespace sentio
