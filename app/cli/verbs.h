#pragma once

#include <memory>
#include <string>
#include <vector>

#include "execute/runtime/process_group.h"

namespace sentio {

inline constexpr int kStoppedBySignal = 128;  // plus the signal's number

// The whole program. Returns its exit status: 2 for bad input, 1 for any other failure.
int run_command_line(std::vector<std::string> arguments,
                     const std::shared_ptr<ProcessGroup>& group = std::make_shared<ProcessGroup>());

}  // namespace sentio
