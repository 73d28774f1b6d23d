#include "execute/training/run_identity.h"

#include <fmt/format.h>

#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "getConfig/options.h"

namespace sentio {

std::string RunIdentity::obstacle_to_continuing(const RunIdentity& earlier) const {
  for (const auto& [key, now] : settings) {
    const auto before = earlier.settings.find(key);
    if (before == earlier.settings.end()) {
      // Its release lacked the key, and did as the default does.
      if (customised.contains(key)) return fmt::format("{} changed from its default to {}", key, now);
    } else if (before->second != now) {
      return fmt::format("{} changed from {} to {}", key, before->second, now);
    }
  }
  if (uses_bf16 != earlier.uses_bf16) {
    return uses_bf16 ? "precision changed from fp32 to bf16" : "precision changed from bf16 to fp32";
  }
  if (recipe != earlier.recipe) return "the last one is of an earlier release, or of other data";
  if (data != earlier.data) return "the data changed";
  return epochs < earlier.epochs ? fmt::format("epochs fell from {} to {}", earlier.epochs, epochs) : "";
}

std::map<std::string, std::string> weight_settings(const Config& config, const EncoderChoice& choice) {
  auto settings = values_affecting(config, Affects::kWeights);
  settings["encoder"] = choice.encoder;
  if (choice.max_steps) settings["max_steps"] = std::to_string(*choice.max_steps);
  if (!std::filesystem::exists(choice.encoder)) return settings;
  uint64_t hash = 0;
  for (const auto* name : {"config.json", "model.safetensors", "pytorch_model.bin"}) {
    if (const Path path = Path(choice.encoder) / name; std::filesystem::exists(path)) hash = mix(hash, hash_path(path));
  }
  settings["encoder"] = fmt::format("a folder with the hash {:016x}", hash);
  return settings;
}

RunIdentity identify_run(const Config& config, const TrainingSetup& setup, const Dataset& data) {
  const Plan plan = plan_training(setup, data.schema.unit, data.train);
  RunIdentity run{data.content_hash(), weight_settings(config, setup.choice), plan.epochs, data.recipe,
                  setup.uses_bf16};
  for (const auto& [key, fallback] : values_affecting(defaults_for(config), Affects::kWeights)) {
    if (config.given.contains(key) && run.settings[key] != fallback) run.customised.insert(key);
  }
  run.settings.erase("epochs");
  run.settings["batch_size"] = std::to_string(plan.batch_size);
  run.settings["seed"] = std::to_string(config.seed);
  return run;
}

}  // namespace sentio
