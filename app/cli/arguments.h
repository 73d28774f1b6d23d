#pragma once

#include <optional>
#include <string>
#include <vector>

#include "getConfig/options.h"

namespace sentio {

// A --text, and the --target flags that follow it.
struct TextArgument {
  std::string text;
  std::vector<std::string> targets = {};
};

// What the command line asks for.
struct Command {
  std::string line;  // to type again in a shell
  Verbs verb = 0;    // one of them
  Config config;
  Path model;
  Path file;
  std::vector<TextArgument> texts;
};

// "--train-data" for train_data.
std::string flag_of(std::string_view key);

std::string quoted_for_shell(std::string_view word);

// Empty if the arguments asked for help or the version, which is then printed. Throws InputError.
std::optional<Command> parse_arguments(std::vector<std::string> arguments);

}  // namespace sentio
