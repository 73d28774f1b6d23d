#pragma once

#include <optional>

#include "getConfig/config.h"

namespace sentio {

// Sets up threads, memory and profiling for the work that this thread will start.
void use_machine(const JobConfig& config);

// The threads alone, for each further thread that will run a model.
void use_cores(const JobConfig& config);

// About what training reaches here with a large model, from a trial of a few hundredths of a second.
double flops_per_second();

// The table that `profile` asks for.
std::string time_by_op();

// The cores that this process's control group and those above it allow, if any sets a limit. The files are looked
// for under `root`.
std::optional<int> container_cores(const Path& root = "/");

}  // namespace sentio
