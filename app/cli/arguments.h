#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "execute/jobs/predict.h"
#include "getConfig/config.h"

namespace sentio {

// What the command line asks for.
struct Command {
  std::string line;  // to type again in a shell
  std::string verb;
  Config config;
  Path model;
  Path file;
  std::vector<Question> questions;
};

std::string quoted_for_shell(std::string_view word);

// Empty if the arguments asked for help or the version, which is then printed. Throws InputError.
std::optional<Command> parse_arguments(std::vector<std::string> arguments);

}  // namespace sentio
