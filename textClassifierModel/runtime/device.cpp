#include "textClassifierModel/runtime/device.h"

namespace sentio {
namespace {

Device& current() {
  static Device device;
  return device;
}

}  // namespace

const Device& current_device() {
  return current();
}

void set_current_device(const Device& device) {
  current() = device;
}

}  // namespace sentio
