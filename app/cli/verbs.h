#pragma once

#include <string>
#include <vector>

namespace sentio {

// The whole program. Returns its exit status: 2 for bad input, 1 for any other failure.
int run_command_line(std::vector<std::string> arguments);

}  // namespace sentio
