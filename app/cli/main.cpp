#include "app/cli/verbs.h"

int main(int argc, char** argv) {
  return sentio::run_command_line({argv + 1, argv + argc});
}
