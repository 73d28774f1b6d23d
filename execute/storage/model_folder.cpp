#include "execute/storage/model_folder.h"

#include <nlohmann/json.hpp>

#include "execute/hub/hub.h"
#include "execute/runtime/json_text.h"
#include "execute/storage/hugging_face.h"
#include "execute/storage/starter.h"
#include "execute/storage/weights.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "textClassifierModel/assembly.h"

namespace sentio {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cutoff, confidence, rows, errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Calibration, temperature, rows, cutoffs, recall_thresholds)

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

json settings_as_json(const ModelConfig& config) {
  return {{"model", word_for(config.model)},
          {"embedding_size", config.embedding_size},
          {"num_layers", config.num_layers},
          {"num_heads", config.num_heads},
          {"diff", config.diff},
          {"sentence_size", config.sentence_size},
          {"long_text", word_for(config.long_text)},
          {"pooling", word_for(config.pooling)},
          {"ngrams", config.ngrams},
          {"dropout_rate", config.dropout_rate},
          {"token_dropout", config.token_dropout},
          {"attention_score", word_for(config.attention_score)},
          {"head_size", config.head_size},
          {"rnn", word_for(config.rnn)},
          {"mark_target", config.mark_target},
          {"decoder", word_for(config.decoder)},
          {"decoder_layers", config.decoder_layers}};
}

// A stored setting passes the same checks as one that a user gives, and has its default if an earlier release lacked
// it.
ModelConfig checked_config(const json& stored, const Path& path) {
  std::vector<Setting> settings;
  const json known = settings_as_json({});
  for (const auto& [key, value] : stored.items()) {
    if (!known.contains(key)) continue;
    settings.push_back({key, value.is_string() ? value.get<std::string>() : value.dump(), path.string(), {}});
  }
  return make_config(settings);
}

FileFinder files_of_encoder(const StarterPart& part) try {
  return hub_files(std::string(part.encoder));
} catch (const InputError& error) {
  throw InputError("starter needs {}, about {} MB to download once; a folder cannot stand in for it. {}",
                   part.encoder.substr(0, part.encoder.find('@')), part.megabytes, error.what());
}

// A student has its teacher's.
std::shared_ptr<Tokenizer> tokenizer_in(const Path& folder, const json& stored) {
  if (stored.value("has_subwords", false)) return load_subword_tokenizer(files_of_model(folder));
  return std::make_shared<WordTokenizer>(MappedFile(model_file(folder, WordTokenizer::kFile)).bytes(),
                                         stored.value("tokenizer_version", 1));
}

Model load_from_scratch_model(const Path& folder, const json& stored, const LoadOptions& options) {
  const ModelConfig config = checked_config(stored, folder / "config.json");
  const Labels labels(stored.at("labels").get<std::vector<std::string>>());
  Model model(config, schema_of_stored_model(stored, config, labels), tokenizer_in(folder, stored));
  if (const int longest = model.config.ngrams; longest > 0) {
    model.ngrams = std::make_shared<NgramCounts>(model_file(folder, "ngrams.npz"), longest, labels.size());
  }
  if (model.tokenizer->special_tokens && model.config.sentence_size < 3)
    throw InputError("{}: sentence_size is under 3", folder.string());
  model.build_classifier();
  const Path weights = model_file(folder, "model.safetensors");
  load_weights(*model.classifier, read_safetensors(weights), weights, options);
  return model;
}

}  // namespace

FileFinder files_of_model(const Path& name) {
  if (is_starter(name)) {
    throw InputError("starter has a model for each language, and this takes one: name {} or {}", kEnglishStarter.name,
                     kChineseStarter.name);
  }
  if (const StarterPart* part = starter_part_named(name)) return files_of_encoder(*part);
  if (is_hub_name(name)) return hub_files(name);
  return [name](std::string_view file) {
    return fs::exists(model_file(name, file)) ? std::optional(model_file(name, file)) : std::nullopt;
  };
}

json read_model_config(const Path& name) {
  const auto path = files_of_model(name)("config.json");
  if (!path) {
    throw InputError("{} holds no model; {}", name.string(),
                     fs::exists(name / kMetricsFile)
                         ? "its training is unfinished: run it again, or name one of its checkpoints"
                         : "name the model_dir of a finished `sentio train`, or a model on the Hugging Face Hub");
  }
  json stored = read_json(*path);
  if (!stored.is_object()) throw InputError("{} is not a model's configuration", path->string());
  if (stored.contains("format_version") && stored["format_version"] > kFormatVersion) {
    throw InputError("{} has format version {}, and this sentio reads up to {}; upgrade sentio", path->string(),
                     stored["format_version"].dump(), kFormatVersion);
  }
  if (starter_part_named(name) != nullptr) {
    stored.erase("architectures");  // the adapter adds the head that the encoder lacks
    stored.update(starter_labels().as_maps());
    stored["precision"] = word_for(Precision::kInt8);
  }
  return stored;
}

void save_model(const Model& model, const Path& folder) {
  json config = model.architecture ? pretrained_config(model) : settings_as_json(model.config);
  // Under a key of their own, since transformers gives some of their names a meaning.
  if (model.architecture && !has_standard_head(model.blueprint())) config["head"] = settings_as_json(model.config);
  config.update({{"format_version", kFormatVersion},
                 {"labels", model.schema.labels().names()},
                 {"calibration", model.calibration},
                 {"schema", schema_as_json(model.schema)},
                 {"has_subwords", model.tokenizer->special_tokens.has_value()},
                 {"tokenizer_version", model.tokenizer->version},
                 {"precision", word_for(model.precision)},
                 {"is_sample", model.is_sample}});
  if (model.usual_length > 0) config["usual_length"] = model.usual_length;
  write_safetensors(folder / "model.safetensors", tensors_to_store(model));
  if (model.ngrams) model.ngrams->save(folder / "ngrams.npz");
  for (const auto& [name, bytes] : model.tokenizer->files) write_file(folder / name, bytes);
  write_file(folder / "config.json", to_text(config, 2) + "\n");
}

Model load_model(const Path& name, LoadOptions options) {
  const json stored = read_model_config(name);
  try {
    if (options.precision == Precision::kAuto) {
      const bool runs_in_int8 = options.only_predicts && stored.contains("precision") && stored["precision"] == "int8";
      options.precision = runs_in_int8 ? Precision::kInt8 : Precision::kFp32;
    }
    std::optional<ModelConfig> head;
    if (stored.contains("format_version") && stored.contains("head")) {
      json settings = stored["head"];
      for (const auto* key : {"embedding_size", "num_layers", "num_heads", "diff"}) settings.erase(key);
      head = checked_config(settings, name / "config.json");
    }
    Model model = stored.contains("model_type") ? load_pretrained(name, stored, head, options)
                                                : load_from_scratch_model(name, stored, options);
    model.precision = options.precision;
    model.calibration = stored.value("calibration", Calibration());
    model.usual_length = stored.value("usual_length", size_t{0});
    model.is_sample = stored.value("is_sample", false);
    return model;
  } catch (const json::exception& error) {
    throw InputError("{}/config.json is not the configuration of a sentio model: {}", name.string(), error.what());
  }
}

json read_json(const Path& path) {
  try {
    return json::parse(MappedFile(path).bytes());
  } catch (const json::exception& error) {
    throw InputError("{} is damaged: {}", path.string(), error.what());
  }
}

}  // namespace sentio
