#pragma once

#include <cstdint>

namespace sentio::test {

// Gives this process a device that behaves as a GPU does, and computes on the CPU: it refuses an op that mixes devices,
// and counts each time that the host would have to wait. It cannot be taken away again.
void simulate_gpu();

int64_t waits_for_simulated_gpu();

}  // namespace sentio::test
