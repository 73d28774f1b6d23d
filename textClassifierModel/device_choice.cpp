#include "textClassifierModel/device_choice.h"

#include <ATen/DeviceAccelerator.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/ones.h>
#include <spdlog/spdlog.h>

#include "getConfig/input_error.h"
#include "textClassifierModel/ops/reference.h"
#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/trial_step.h"

namespace sentio {
namespace {

// Fused attention and fast bf16 came together, with Ampere. Only CUDA's own headers could ask the GPU.
bool has_bf16(c10::Device place) try {
  const auto x = at::ones({1, 8}, place);
  ops::reference::flash_attention(x, x, x, {at::arange(2), at::arange(2)});
  return true;
} catch (const c10::Error&) {
  return false;
}

std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

// Makes `place` the current device, and tries a step there. Returns what is wrong with it, or nothing.
std::string switch_to_gpu(c10::Device place, bool allows_bf16) try {
  at::accelerator::setDeviceIndex(place.index());
  const bool uses_bf16 = allows_bf16 && has_bf16(place);
  // It has passed already, and other threads may be running models on it.
  if (current_device().place == place && current_device().uses_bf16 == uses_bf16) return "";
  set_current_device({});
  const TrialResults expected = run_trial_step(c10::kCPU);
  set_current_device({place, uses_bf16});
  return first_difference(expected, run_trial_step(place), uses_bf16);
} catch (const c10::Error& error) {
  return first_line(error.what_without_backtrace());
} catch (const std::runtime_error& error) {
  return first_line(error.what());
}

}  // namespace

void choose_device(const MachineConfig& config, int local_rank) {
  const bool wants_gpu = config.device == DeviceKind::kCuda;
  const bool wants_cpu = config.device == DeviceKind::kCpu || config.precision == Precision::kInt8;
  if (wants_gpu && wants_cpu) throw InputError("int8 is for the CPU; change device or precision");
  const auto kind = wants_cpu ? std::nullopt : at::accelerator::getAccelerator(/*checked=*/false);
  const int count = kind ? at::accelerator::deviceCount() : 0;
  if (count == 0 && wants_gpu) {
    throw InputError("{}; set device to auto",
                     kind ? "this machine has no GPU that LibTorch can use" : "this build of LibTorch has no CUDA");
  }
  if (!kind || count == 0) {
    set_current_device({});
    return;
  }
  const c10::Device place(*kind, static_cast<c10::DeviceIndex>(local_rank % count));
  const std::string fault = switch_to_gpu(place, config.precision != Precision::kFp32);
  if (!fault.empty()) {
    set_current_device({});
    if (wants_gpu) throw InputError("{} failed a trial step: {}; set device to auto", place.str(), fault);
    spdlog::warn("Computing on the CPU, since {} failed a trial step: {}", place.str(), fault);
  }
  if (fault.empty() && config.precision == Precision::kBf16 && !current_device().uses_bf16) {
    throw InputError("this GPU is too old for bf16; set precision = fp32");
  }
}

}  // namespace sentio
