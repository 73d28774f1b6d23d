#include "textClassifierModel/device.h"

#include <ATen/DeviceAccelerator.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/ones.h>

#include "getConfig/input_error.h"
#include "textClassifierModel/ops/reference.h"

namespace sentio {
namespace {

Device& chosen() {
  static Device device;
  return device;
}

// Fused attention and fast bf16 came together, with Ampere. Only CUDA's own headers could ask the GPU.
bool has_bf16(c10::Device place) try {
  const auto x = at::ones({1, 8}, place);
  ops::reference::flash_attention(x, x, x, {at::arange(2), at::arange(2)});
  return true;
} catch (const c10::Error&) {
  return false;
}

}  // namespace

const Device& current_device() {
  return chosen();
}

void choose_device(const JobConfig& config, int seat) {
  const bool wants_gpu = config.device == "cuda" || config.precision == "bf16";
  const bool wants_cpu = config.device == "cpu" || config.precision == "int8";
  if (wants_gpu && wants_cpu) throw InputError("int8 is for the CPU, and bf16 for a GPU; change device or precision");
  const auto kind = wants_cpu ? std::nullopt : at::accelerator::getAccelerator(/*checked=*/false);
  const int count = kind ? at::accelerator::deviceCount() : 0;
  if (count == 0 && wants_gpu) {
    throw InputError("{}; set device and precision to auto",
                     kind ? "this machine has no GPU that LibTorch can use" : "this build of LibTorch has no CUDA");
  }
  chosen() = {};
  if (!kind || count == 0) return;
  const c10::Device place(*kind, static_cast<c10::DeviceIndex>(seat % count));
  at::accelerator::setDeviceIndex(place.index());
  chosen() = {place, config.precision != "fp32" && has_bf16(place)};
  if (config.precision == "bf16" && !chosen().uses_bf16)
    throw InputError("this GPU is too old for bf16; set precision = fp32");
}

}  // namespace sentio
