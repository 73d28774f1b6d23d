#include "execute/training/checkpoints.h"

#include <spdlog/spdlog.h>

#include "data_util/files.h"
#include "data_util/hash.h"
#include "execute/storage/model_folder.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The tensor files carry their own checksums; this one covers the rest.
uint64_t checksum_of(json record, const Path& checkpoint) {
  record["checksum"] = json::array();
  for (const auto* name : kTextFiles) {
    if (fs::exists(checkpoint / name)) record["checksum"].push_back(hash_path(checkpoint / name));
  }
  return hash_bytes(record.dump());
}

json read_record(const Path& checkpoint) {
  auto record = read_json(checkpoint / "state.json");
  if (!record.contains("checksum") || record["checksum"] != checksum_of(record, checkpoint)) {
    throw InputError("its checksum is wrong");
  }
  return record;
}

}  // namespace

std::unique_ptr<Trainer> Checkpoints::resume(const std::function<std::unique_ptr<Trainer>(Model)>& make) {
  std::string obstacle;
  for (const auto& checkpoint : newest_first()) {
    try {
      const json record = read_record(checkpoint);
      const RunIdentity saved = record.at("run");
      if (const auto difference = run_.obstacle_to_continuing(saved); !difference.empty()) {
        if (obstacle.empty()) obstacle = difference;
        continue;
      }
      auto trainer = make(load_model(checkpoint));
      const Path file = checkpoint / "optimizer.safetensors";
      const auto stored = read_safetensors(file);
      for (const auto& [name, tensor] : trainer->tensors())
        tensor.copy_(require_tensor(stored, name, tensor.sizes(), file));
      trainer->resume(record.at("state"));
      spdlog::info("Resuming from {}{}", checkpoint.string(),
                   saved.epochs < run_.epochs ? fmt::format(", with a new decay up to epoch {}", run_.epochs) : "");
      latest_ = checkpoint;
      return trainer;
    } catch (const InputError& error) {
      spdlog::warn("The checkpoint {} is damaged ({}); falling back to the one before", checkpoint.string(),
                   error.what());
      obstacle = "no checkpoint is sound";
    }
  }
  if (!obstacle.empty()) spdlog::info("Starting a new run: {}", obstacle);
  return nullptr;
}

void Checkpoints::save(const Trainer& trainer) {
  const Path checkpoint = folder_ / fmt::format("step-{}", trainer.state().step);
  if (checkpoint == latest_) return;
  const Path partial = folder_ / ".partial";
  fs::remove_all(partial);
  try {
    save_model(trainer.model(), partial);
    write_safetensors(partial / "optimizer.safetensors", trainer.tensors());
    json record{{"run", run_}, {"state", trainer.state()}};
    record["checksum"] = checksum_of(record, partial);
    write_file(partial / "state.json", record.dump());
  } catch (const std::system_error& error) {
    fs::remove_all(partial);
    throw std::runtime_error(
        fmt::format("{}. What was saved before is kept; free some space and run this again", error.what()));
  }
  // A checkpoint goes in one step, so that a kill never leaves half of one.
  const auto discard = [trash = folder_ / ".trash"](const Path& old) {
    fs::remove_all(trash);
    fs::rename(old, trash);
    fs::remove_all(trash);
  };
  if (fs::exists(checkpoint)) discard(checkpoint);
  rename_durably(partial, checkpoint);
  for (const auto& other : newest_first()) {
    if (other != checkpoint && other != latest_) discard(other);
  }
  latest_ = checkpoint;
}

std::vector<Path> Checkpoints::newest_first() const {
  std::vector<Path> found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_, absent)) {
    const auto name = entry.path().filename().string();
    if (name.starts_with("step-") && name.find_first_not_of("0123456789", 5) == std::string::npos)
      found.push_back(entry);
  }
  std::ranges::sort(found, std::greater(), [](const Path& path) { return std::pair(path.native().size(), path); });
  return found;
}

}  // namespace sentio
