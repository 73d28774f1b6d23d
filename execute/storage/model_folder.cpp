#include "execute/storage/model_folder.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>
#include <unistd.h>

#include "data_util/files.h"
#include "execute/storage/weights.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"

namespace sentio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelConfig, model, embedding_size, num_layers, num_heads, diff, sentence_size,
                                   long_text, pooling, ngrams, dropout_rate, token_dropout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cutoff, confidence, rows, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, temperature, rows, cutoffs)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// A new model is complete in kStaging, becomes the folder's own when that is renamed kIncoming, and is then moved in.
constexpr std::string_view kStaging = ".staging", kIncoming = ".incoming";

// What belongs to a model. The folder may hold other things, which stay as they are.
constexpr std::array kModelFiles{"config.json", "model.safetensors", "vocabulary.txt", "ngrams.npz",
                                 "seen.npz",    "report.json",       "report.html"};

void move_in(const Path& folder) {
  if (!fs::exists(folder / kIncoming)) return;
  for (const auto& file : std::vector(fs::directory_iterator(folder / kIncoming), {})) {
    rename_durably(file, folder / file.path().filename());
  }
  fs::remove(folder / kIncoming);
}

void replace_files(const Path& folder, const std::function<void(const Path&)>& write) {
  move_in(folder);
  fs::remove_all(folder / kStaging);
  fs::create_directories(folder / kStaging);
  try {
    write(folder / kStaging);
  } catch (...) {
    fs::remove_all(folder / kStaging);
    throw;
  }
  std::vector<Path> obsolete;
  for (const auto* name : kModelFiles) {
    if (!fs::exists(folder / kStaging / name)) obsolete.push_back(folder / name);
  }
  rename_durably(folder / kStaging, folder / kIncoming);
  move_in(folder);
  for (const auto& path : obsolete) fs::remove(path);
}

// A stored setting passes the same checks as one that a user gives.
ModelConfig checked_config(const json& stored, const Path& path) {
  std::vector<Setting> settings;
  const json known = stored.get<ModelConfig>();
  for (const auto& [key, value] : known.items()) {
    settings.push_back({key, value.is_string() ? value.get<std::string>() : value.dump(), path.string(), {}});
  }
  return make_config(settings);
}

}  // namespace

void save_model(const Model& model, const Path& folder) {
  json config = model.config;
  config.update({{"format_version", kFormatVersion},
                 {"labels", model.labels.names()},
                 {"calibration", model.calibration},
                 {"is_sample", model.is_sample}});
  write_safetensors(folder / "model.safetensors", weights_of(*model.classifier));
  if (model.ngrams) model.ngrams->save(folder / "ngrams.npz");
  write_file(folder / "vocabulary.txt", model.tokenizer->vocabulary().to_lines());
  write_file(folder / "config.json", config.dump(2) + "\n");
}

Model load_model(const Path& folder) {
  const Path path = model_file(folder, "config.json");
  if (!fs::exists(path)) {
    throw InputError("{} holds no model; {}", folder.string(),
                     fs::exists(folder / "checkpoints")
                         ? "its training is unfinished: run it again, or name a folder under its checkpoints/"
                         : "name the model_dir of a finished `sentio train`");
  }
  try {
    const json stored = read_json(path);
    if (stored.at("format_version") > kFormatVersion) {
      throw InputError("{} has format version {}, and this sentio reads up to {}; upgrade sentio", path.string(),
                       stored["format_version"].dump(), kFormatVersion);
    }
    Model model{
        .config = checked_config(stored, path),
        .labels = Labels(stored.at("labels").get<std::vector<std::string>>()),
        .tokenizer = std::make_shared<Tokenizer>(Vocabulary(MappedFile(model_file(folder, "vocabulary.txt")).bytes())),
        .calibration = stored.at("calibration"),
        .is_sample = stored.at("is_sample")};
    if (const int longest = model.config.ngrams; longest > 0) {
      model.ngrams = std::make_shared<NgramCounts>(model_file(folder, "ngrams.npz"), longest, model.labels.size());
    }
    model.classifier = make_classifier(model);
    const Path weights = model_file(folder, "model.safetensors");
    copy_tensors(read_safetensors(weights), weights_of(*model.classifier), weights);
    return model;
  } catch (const json::exception& error) {
    throw InputError("{} is not the configuration of a sentio model: {}", path.string(), error.what());
  }
}

void publish_model(const Path& folder, const std::function<void(const Path&)>& write) {
  replace_files(folder, [&](const Path& staging) {
    write(staging);
    std::vector<Path> outgoing(kModelFiles.begin(), kModelFiles.end());
    std::erase_if(outgoing, [&](const Path& name) { return !fs::exists(folder / name); });
    if (outgoing.empty()) return;
    replace_files(folder / "previous", [&](const Path& previous) {
      for (const auto& name : outgoing) write_file(previous / name, MappedFile(folder / name).bytes());
    });
  });
}

Path model_file(const Path& folder, std::string_view name) {
  std::error_code absent;
  const Path incoming = folder / kIncoming / name;
  return fs::exists(incoming, absent) ? incoming : folder / name;
}

json read_json(const Path& path) {
  try {
    return json::parse(MappedFile(path).bytes());
  } catch (const json::exception& error) {
    throw InputError("{} is damaged: {}", path.string(), error.what());
  }
}

// The system lets go of the lock when the process dies, however it dies.
FolderLock::FolderLock(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  descriptor_ = ::open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw std::system_error(error ? error : std::error_code(errno, std::generic_category()),
                            "cannot write in " + folder.string());
  }
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError("another run is using {}; wait for it, or set another model_dir", folder.string());
  }
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

}  // namespace sentio
