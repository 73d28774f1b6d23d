#pragma once

#include <string>

#include "data_util/tokenizers/subwords.h"

namespace sentio {

// Whether `name` has the form of a model's name on the Hugging Face Hub, and is no place on this machine.
bool is_hub_name(const Path& name);

// Finds the files of that model in the cache that Hugging Face's tools share, and downloads those that are not there.
FileFinder hub_files(const std::string& name);

}  // namespace sentio
