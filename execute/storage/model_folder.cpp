#include "execute/storage/model_folder.h"

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "execute/pretrained/hub.h"
#include "execute/pretrained/hugging_face.h"
#include "execute/storage/weights.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"

namespace sentio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(ModelConfig, model, embedding_size, num_layers, num_heads, diff,
                                                  sentence_size, long_text, pooling, ngrams, dropout_rate,
                                                  token_dropout, attention_score, head_size, rnn, mark_target, decoder,
                                                  decoder_layers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cutoff, confidence, rows, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, temperature, rows, cutoffs)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// A new model is complete in kStaging, becomes the folder's own when that is renamed kIncoming, and is then moved in.
constexpr std::string_view kStaging = ".staging", kIncoming = ".incoming";

std::vector<Path> model_file_names() {
  std::vector<Path> names(kTextFiles.begin(), kTextFiles.end());
  names.insert(names.end(), kOtherFiles.begin(), kOtherFiles.end());
  return names;
}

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
  for (const auto& name : model_file_names()) {
    if (!fs::exists(folder / kStaging / name)) obsolete.push_back(folder / name);
  }
  rename_durably(folder / kStaging, folder / kIncoming);
  move_in(folder);
  for (const auto& path : obsolete) fs::remove(path);
}

// A stored setting passes the same checks as one that a user gives, and has its default if an earlier release lacked
// it.
ModelConfig checked_config(const json& stored, const Path& path) {
  std::vector<Setting> settings;
  const json known = ModelConfig();
  for (const auto& [key, value] : stored.items()) {
    if (!known.contains(key)) continue;
    settings.push_back({key, value.is_string() ? value.get<std::string>() : value.dump(), path.string(), {}});
  }
  return make_config(settings);
}

// A folder is ours once we have locked it, or if it holds a model of ours. In another, we replace nothing.
Path lock_file_of(const Path& folder) {
  Path lock = folder / ".lock";
  const Path config = folder / "config.json";
  if (fs::exists(lock) || (fs::exists(config) && read_json(config).contains("format_version"))) return lock;
  for (const auto& name : model_file_names()) {
    if (fs::exists(folder / name)) {
      throw InputError("{} is not sentio's, and a model here would replace it; set another model_dir",
                       (folder / name).string());
    }
  }
  return lock;
}

// A student has its teacher's.
std::shared_ptr<Tokenizer> tokenizer_in(const Path& folder, const json& stored) {
  if (stored.value("has_subwords", false)) return load_subword_tokenizer(files_of_model(folder));
  return std::make_shared<WordTokenizer>(MappedFile(model_file(folder, WordTokenizer::kFile)).bytes());
}

Model load_from_scratch_model(const Path& folder, const json& stored, const Use& use) {
  Model model{.config = checked_config(stored, folder / "config.json"),
              .labels = Labels(stored.at("labels").get<std::vector<std::string>>()),
              .tokenizer = tokenizer_in(folder, stored),
              .has_targets = stored.value("has_targets", false)};
  if (const int longest = model.config.ngrams; longest > 0) {
    model.ngrams = std::make_shared<NgramCounts>(model_file(folder, "ngrams.npz"), longest, model.labels.size());
  }
  if (model.tokenizer->frame && model.config.sentence_size < 3)
    throw InputError("{}: sentence_size is under 3", folder.string());
  model.classifier = make_classifier(model);
  const Path weights = model_file(folder, "model.safetensors");
  load_weights(*model.classifier, read_safetensors(weights), weights, use);
  return model;
}

}  // namespace

FileFinder files_of_model(const Path& name) {
  if (is_hub_name(name)) return hub_files(name);
  return [name](std::string_view file) {
    return fs::exists(model_file(name, file)) ? std::optional(model_file(name, file)) : std::nullopt;
  };
}

json read_model_config(const FileFinder& find, const Path& name) {
  const auto path = find("config.json");
  if (!path) {
    throw InputError("{} holds no model; {}", name.string(),
                     fs::exists(name / "checkpoints")
                         ? "its training is unfinished: run it again, or name a folder under its checkpoints/"
                         : "name the model_dir of a finished `sentio train`, or a model on the Hugging Face Hub");
  }
  json stored = read_json(*path);
  if (!stored.is_object()) throw InputError("{} is not a model's configuration", path->string());
  if (stored.contains("format_version") && stored["format_version"] > kFormatVersion) {
    throw InputError("{} has format version {}, and this sentio reads up to {}; upgrade sentio", path->string(),
                     stored["format_version"].dump(), kFormatVersion);
  }
  return stored;
}

void save_model(const Model& model, const Path& folder) {
  json config = model.architecture ? pretrained_config(model) : json(model.config);
  // Under a key of their own, since transformers gives some of their names a meaning.
  if (model.architecture && !has_standard_head(model)) config["head"] = model.config;
  config.update({{"format_version", kFormatVersion},
                 {"labels", model.labels.names()},
                 {"calibration", model.calibration},
                 {"has_targets", model.has_targets},
                 {"has_subwords", model.tokenizer->frame.has_value()},
                 {"precision", model.is_int8 ? "int8" : "fp32"},
                 {"is_sample", model.is_sample}});
  if (model.usual_length > 0) config["usual_length"] = model.usual_length;
  write_safetensors(folder / "model.safetensors", tensors_to_store(model));
  if (model.ngrams) model.ngrams->save(folder / "ngrams.npz");
  for (const auto& [name, bytes] : model.tokenizer->files) write_file(folder / name, bytes);
  write_file(folder / "config.json", config.dump(2) + "\n");
}

Model load_model(const Path& name, Use use) {
  const auto find = files_of_model(name);
  const json stored = read_model_config(find, name);
  try {
    if (use.only_predicts && !use.int8) use.int8 = stored.contains("precision") && stored["precision"] == "int8";
    std::optional<ModelConfig> head;
    if (stored.contains("format_version") && stored.contains("head")) {
      json settings = stored["head"];
      for (const auto* key : {"embedding_size", "num_layers", "num_heads", "diff"}) settings.erase(key);
      head = checked_config(settings, name / "config.json");
    }
    Model model = stored.contains("model_type") ? load_pretrained(find, stored, head, use)
                                                : load_from_scratch_model(name, stored, use);
    model.is_int8 = use.int8.value_or(false);
    model.calibration = stored.value("calibration", Calibration());
    model.usual_length = stored.value("usual_length", size_t{0});
    model.is_sample = stored.value("is_sample", false);
    return model;
  } catch (const json::exception& error) {
    throw InputError("{}/config.json is not the configuration of a sentio model: {}", name.string(), error.what());
  }
}

void publish_model(const Path& folder, const std::function<void(const Path&)>& write) {
  replace_files(folder, [&](const Path& staging) {
    write(staging);
    auto outgoing = model_file_names();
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

std::string state_of_model_files(const Path& folder) {
  std::string state;
  for (const auto& name : model_file_names()) {
    struct stat file{};
    ::stat(model_file(folder, name.native()).c_str(), &file);
    state += fmt::format("{} {} {}.{};", file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
  }
  return state;
}

bool is_in_use(const Path& folder) {
  return fs::exists(folder / ".lock") && FileLock(folder / ".lock", FileLock::kTry).is_held_elsewhere();
}

json read_json(const Path& path) {
  try {
    return json::parse(MappedFile(path).bytes());
  } catch (const json::exception& error) {
    throw InputError("{} is damaged: {}", path.string(), error.what());
  }
}

FolderLock::FolderLock(const Path& folder) : FileLock(lock_file_of(folder), kTry) {
  if (is_held_elsewhere()) {
    throw InputError("another run is using {}; wait for it, or set another model_dir", folder.string());
  }
}

}  // namespace sentio
