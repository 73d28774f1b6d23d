#include "execute/training/run_identity.h"

#include <fmt/format.h>

#include "data_util/hash.h"
#include "data_util/random.h"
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

std::map<std::string, std::string> weight_settings(const Config& config) {
  auto settings = values_affecting(config, Affects::kWeights);
  if (!std::filesystem::exists(config.encoder)) return settings;
  uint64_t hash = 0;
  for (const auto* name : {"config.json", "model.safetensors", "pytorch_model.bin"}) {
    if (const Path path = Path(config.encoder) / name; std::filesystem::exists(path)) hash = mix(hash, hash_path(path));
  }
  settings["encoder"] = fmt::format("a folder with the hash {:016x}", hash);
  return settings;
}

RunIdentity identify_run(const Config& config, const Plan& plan, const Dataset& data) {
  RunIdentity run{data.content_hash(), weight_settings(config), plan.epochs};
  run.settings.erase("epochs");
  run.settings["batch_size"] = std::to_string(plan.batch_size);
  run.settings["seed"] = std::to_string(config.seed);
  return run;
}

}  // namespace sentio
