#pragma once

#include <string>

#include "data_util/text/tokenizers/subwords.h"

namespace sentio {

// Whether `name` has the form of a model on the Hugging Face Hub, NAME or NAME@REVISION, and is not a local
// path.
bool is_hub_name(const Path& name);

// Finds the files of that model in the cache that Hugging Face's tools share, and downloads those that are not there.
// Offline, a file that was never downloaded is an InputError or a warning if it could change the scores.
FileFinder hub_files(const std::string& name);

}  // namespace sentio
