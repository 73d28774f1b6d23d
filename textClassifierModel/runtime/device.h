#pragma once

#include <c10/core/Device.h>

namespace sentio {

// Where this process runs its models.
struct Device {
  c10::Device place = c10::kCPU;
  bool uses_bf16 = false;  // on a GPU, in matrix products and attention; weights and sums stay in fp32
};

const Device& current_device();
void set_current_device(const Device& device);

// Enough to keep a GPU busy, and little enough for a base-size encoder to train in 16 GB.
inline constexpr int64_t kTokensAtOnceOnGpu = 8192;

}  // namespace sentio
