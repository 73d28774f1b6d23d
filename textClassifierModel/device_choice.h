#pragma once

#include "getConfig/config.h"

namespace sentio {

// Sets the current device, by the settings device and precision. Processes that share a machine take its GPUs in turn,
// by their local rank. Throws InputError if the machine lacks what is asked for.
void choose_device(const MachineConfig& config, int local_rank);

}  // namespace sentio
