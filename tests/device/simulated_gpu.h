#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace sentio::test {

// Gives this process a device that behaves as a GPU does, and computes on the CPU: it refuses an op that mixes devices,
// and counts each time that the host would have to wait. It cannot be taken away again.
void simulate_gpu();

int64_t waits_for_simulated_gpu();

// While it lives, the simulated GPU gets one op wrong, such as "aten::gelu": it multiplies the result by `factor`, or
// with no factor fails as a GPU does that the build has no kernel for.
class GpuFault {
 public:
  explicit GpuFault(std::string op, std::optional<double> factor = {});
  GpuFault(const GpuFault&) = delete;
  GpuFault& operator=(const GpuFault&) = delete;
  ~GpuFault();
};

}  // namespace sentio::test
