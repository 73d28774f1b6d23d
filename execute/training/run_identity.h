#pragma once

#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include "data_util/dataset/dataset.h"
#include "execute/training/plan.h"

namespace sentio {

// All that decides a run's weights.
struct RunIdentity {
  std::string data;  // Dataset::content_hash
  std::map<std::string, std::string> settings;
  int64_t epochs = 0;
  Recipe recipe = Recipe::kEveryRow;      // of a stored run that names none
  bool uses_bf16 = false;                 // on a CPU
  std::set<std::string> customised = {};  // the settings that are not at their defaults; not stored

  // Why this run is not `earlier`, or the same with more epochs; empty if it is.
  std::string obstacle_to_continuing(const RunIdentity& earlier) const;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunIdentity, data, settings, epochs, recipe, uses_bf16)

// The settings that affect the weights. An encoder in a folder counts by its content, wherever the job is run from.
std::map<std::string, std::string> weight_settings(const Config& config, const EncoderChoice& choice);

RunIdentity identify_run(const Config& config, const TrainingSetup& setup, const Dataset& data);

}  // namespace sentio
