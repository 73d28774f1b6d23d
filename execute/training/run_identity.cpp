#include "execute/training/run_identity.h"

#include <fmt/format.h>

#include "getConfig/options.h"

namespace sentio {

std::string RunIdentity::obstacle_to_continuing(const RunIdentity& earlier) const {
  // A key that the earlier run lacks is one that its release did not have.
  for (const auto& [key, before] : earlier.settings) {
    const auto now = settings.find(key);
    if (now != settings.end() && now->second != before) {
      return fmt::format("{} changed from {} to {}", key, before, now->second);
    }
  }
  if (data != earlier.data) return "the data changed";
  return epochs < earlier.epochs ? fmt::format("epochs fell from {} to {}", earlier.epochs, epochs) : "";
}

RunIdentity identify_run(const Config& config, const Plan& plan, const Dataset& data) {
  RunIdentity run{data.content_hash(), values_affecting(config, Affects::kWeights), plan.epochs};
  run.settings.erase("epochs");
  run.settings["batch_size"] = std::to_string(plan.batch_size);
  run.settings["seed"] = std::to_string(config.seed);
  return run;
}

}  // namespace sentio
