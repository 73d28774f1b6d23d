#pragma once

#include "execute/training/hooks.h"

// Standard error: the log and the progress bar.
namespace sentio {

void log_to_stderr();

// Shows progress, as a bar on a terminal and as a line every few seconds elsewhere. Stops on Ctrl-C or SIGTERM.
TrainHooks console_hooks();

// The signal that stopped training, or 0.
int stop_signal();

}  // namespace sentio
