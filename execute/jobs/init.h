#pragma once

#include "getConfig/config.h"

namespace sentio {

// Writes a commented job for a file of labelled reviews, to output.out or else NAME.ini, and returns its path. With no
// file, it writes the bundled sample and a job for that. It replaces only what it wrote and nobody has edited.
Path write_first_job(const Path& data, const InputConfig& input, const OutputConfig& output);

}  // namespace sentio
