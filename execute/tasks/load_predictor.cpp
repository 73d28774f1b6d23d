#include "execute/tasks/load_predictor.h"

#include "execute/runtime/machine.h"
#include "execute/storage/starter.h"
#include "execute/tasks/starter_predictor.h"

namespace sentio {

std::unique_ptr<Predictor> load_predictor(const Path& name, const InferenceConfig& config, bool maps_file) {
  if (!is_starter(name)) return std::make_unique<ModelPredictor>(load_for_prediction(name, config, maps_file));
  auto starter = std::make_unique<StarterPredictor>(config, maps_file);
  if (!maps_file) starter->load_both_parts();
  return starter;
}

std::unique_ptr<Predictor> open_predictor(const Path& name, const InferenceConfig& config) {
  use_machine(config.machine);
  return load_predictor(name, config, /*maps_file=*/true);
}

}  // namespace sentio
