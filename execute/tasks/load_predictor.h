#pragma once

#include <memory>

#include "execute/prediction/predictor.h"

namespace sentio {

// Of starter, a folder or a Hub name, for the current device. Unless it `maps_file`, all its weights are loaded and
// checked now, and its files may then change. Throws InputError.
std::unique_ptr<Predictor> load_predictor(const Path& name, const InferenceConfig& config, bool maps_file);

// Sets up the machine, and loads one that maps its file.
std::unique_ptr<Predictor> open_predictor(const Path& name, const InferenceConfig& config);

}  // namespace sentio
