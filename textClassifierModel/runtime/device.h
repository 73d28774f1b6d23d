#pragma once

#include <c10/core/Device.h>

#include "getConfig/config.h"

namespace sentio {

// Where this process runs its models.
struct Device {
  c10::Device place = c10::kCPU;
  bool uses_bf16 = false;  // in matrix products and attention; weights and sums stay in fp32
};

const Device& current_device();

// By the keys device and precision. Processes that share a machine take its GPUs in turn, by their `local_rank` there.
// Throws InputError if the machine lacks what is asked for.
void choose_device(const JobConfig& config, int local_rank);

// Enough to keep a GPU busy, and little enough for a base-size encoder to train in 16 GB.
inline constexpr int64_t kTokensAtOnceOnGpu = 8192;

}  // namespace sentio
