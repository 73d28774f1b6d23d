#pragma once

#include <optional>

#include "execute/runtime/process_group.h"
#include "getConfig/config.h"

namespace sentio {

// Sets up the device, threads, memory and profiling for the work that this thread will start. The ranks of a group
// share their machine, and all must make the call.
void use_machine(const MachineConfig& config);
void use_machine(const MachineConfig& config, ProcessGroup& group);

// The threads alone, for each further thread that will run a model.
void use_cores(const MachineConfig& config);

// What went wrong, in a line. For a lack of memory, it names the settings to lower.
std::string explain_failure(const std::exception& error);

// About what training reaches here with a large model, from a trial of a few hundredths of a second. For a GPU, a low
// guess.
double flops_per_second(bool uses_bf16);

// The table that `profile` asks for.
std::string time_by_op();

// The cores that this process's control group and those above it allow, if any sets a limit. The files are looked
// for under `root`.
std::optional<int> container_cores(const Path& root = "/");

}  // namespace sentio
