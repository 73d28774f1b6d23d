#include "execute/training/checkpoints.h"

#include <spdlog/spdlog.h>

#include "data_util/io/files.h"
#include "data_util/io/hash.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The tensor files carry their own checksums; this one covers the rest.
uint64_t checksum_of(json record, const Path& checkpoint) {
  record["checksum"] = json::array();
  for (const auto name : kTextFiles) {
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
  for (const auto& checkpoint : checkpoints_in(folder_)) {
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
  const Paths others = checkpoints_in(folder_);
  if (fs::exists(checkpoint) && !std::ranges::contains(others, checkpoint)) {
    throw InputError("{} is not sentio's, and is in a checkpoint's way; move it, or set another working_directory",
                     checkpoint.string());
  }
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
  if (fs::exists(checkpoint)) discard(checkpoint);
  rename_durably(partial, checkpoint);
  for (const auto& other : others) {
    if (other != checkpoint && other != latest_) discard(other);
  }
  latest_ = checkpoint;
}

void Checkpoints::keep_only_latest() {
  for (const auto& other : checkpoints_in(folder_)) {
    if (other != latest_) discard(other);
  }
}

// In one step, so that a kill never leaves half of one.
void Checkpoints::discard(const Path& checkpoint) const {
  const Path trash = folder_ / ".trash";
  fs::remove_all(trash);
  fs::rename(checkpoint, trash);
  fs::remove_all(trash);
}

}  // namespace sentio
