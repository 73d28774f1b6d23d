#pragma once

#include <string>
#include <utility>
#include <vector>

#include <ATen/core/Tensor.h>

namespace sentio {

// Named results, on the CPU, in the order in which they were computed.
using TrialResults = std::vector<std::pair<std::string, at::Tensor>>;

// One training step of a tiny fixed model on `place`, in the current device's precision. It draws no random number.
TrialResults run_trial_step(c10::Device place);

// The first result that differs by more than rounding explains, in words. Empty if none does.
std::string first_difference(const TrialResults& expected, const TrialResults& actual, bool uses_bf16);

}  // namespace sentio
