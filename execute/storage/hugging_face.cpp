#include "execute/storage/hugging_face.h"

#include <torch/utils.h>

#include "execute/runtime/embedded.h"
#include "execute/storage/adapter.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/starter.h"
#include "execute/storage/torch_file.h"
#include "execute/storage/weights.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"
#include "textClassifierModel/assembly.h"
#include "textClassifierModel/backbones/architecture.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

using nlohmann::json;

// With no weights yet.
Model assemble(std::shared_ptr<const Architecture> architecture, const ModelConfig& settings, const Schema& schema,
               std::shared_ptr<const Tokenizer> tokenizer) {
  if (tokenizer->size > architecture->shape.vocabulary_size) {
    throw InputError("the tokenizer has more tokens than the model");
  }
  Model model(architecture->fit(settings), schema, std::move(tokenizer));
  model.architecture = std::move(architecture);
  model.build_classifier();
  return model;
}

Labels labels_in(const json& stored) {
  const json names = stored.value("id2label", json{{"0", "LABEL_0"}, {"1", "LABEL_1"}});
  const json problem = stored.value("problem_type", json());
  if (names.size() < 2 || !(problem.is_null() || problem == "single_label_classification")) {
    throw InputError("the model does not pick one label of several; fine-tune it by training with {} set to it",
                     setting_name("encoder"));
  }
  std::vector<std::string> labels;
  labels.reserve(names.size());
  for (size_t number = 0; number < names.size(); ++number) labels.push_back(names.at(std::to_string(number)));
  return Labels(labels);
}

ModelConfig standard_head(const json& stored, const Architecture& architecture) {
  if (const auto classes = stored.value("architectures", json());
      classes.is_array() && !classes.dump().contains("SequenceClassification")) {
    throw InputError("the model is a {}, which gives a text no label; fine-tune it by training with {} set to it",
                     classes.dump(), setting_name("encoder"));
  }
  ModelConfig settings;
  settings.model = ModelKind::kTransformer;
  settings.sentence_size = stored.value("sentence_size", architecture.shape.longest_window());
  settings.long_text = choice_named<LongText>(stored.value("long_text", "")).value_or(LongText::kWindows);
  settings.dropout_rate = std::clamp(stored.value("dropout_rate", 0.0), 0.0, 0.95);
  return settings;
}

// Where starter has every label, each begins with what starter knows of it, so that a few rows only adjust that.
void copy_starter_outputs(const NamedTensors& starter, const Model& model) {
  if (!has_standard_head(model.blueprint())) return;
  std::vector<int64_t> rows;
  for (const auto& label : model.schema.labels().names()) rows.push_back(starter_labels().find(label));
  if (std::ranges::contains(rows, Vocabulary::kAbsent)) return;
  for (const auto& [name, weight] : model.classifier->weights()) {
    const bool is_output = name.starts_with(fmt::format("{}.", model.architecture->family.head.out));
    if (is_output) weight.copy_(starter.at(name).index_select(0, at::tensor(rows)));
  }
}

}  // namespace

// Old files call a norm's weights gamma and beta, and those of a bare encoder have no prefix.
std::pair<NamedTensors, Path> read_pretrained_weights(const Path& model, const Family& family) {
  const auto find = files_of_model(model);
  const auto safe = find("model.safetensors");
  const auto path = safe ? safe : find("pytorch_model.bin");
  if (!path) throw InputError("the model has neither model.safetensors nor pytorch_model.bin");
  NamedTensors tensors;
  for (const auto& [stored_name, tensor] : safe ? read_safetensors(*path) : read_torch_file(*path)) {
    std::string name = stored_name;
    if (name.ends_with(".gamma")) name.replace(name.rfind('.'), std::string::npos, ".weight");
    if (name.ends_with(".beta")) name.replace(name.rfind('.'), std::string::npos, ".bias");
    const auto is_under = [&](std::string_view part) { return name.starts_with(part); };
    const bool is_bare = std::ranges::any_of(std::array{"embeddings", "encoder.", "transformer.", "pooler."}, is_under);
    tensors[is_bare ? fmt::format("{}.{}", family.prefix, name) : name] = tensor;
  }
  if (const StarterPart* part = starter_part_named(model)) {
    apply_adapter(view_safetensors(embedded_file(part->adapter)), tensors, *path);
  }
  return {std::move(tensors), *path};
}

Model load_pretrained(const Path& name, const json& stored, const std::optional<ModelConfig>& head,
                      const LoadOptions& options) {
  const auto architecture = std::make_shared<Architecture>(stored);  // first, to refuse another family by its name
  const ModelConfig settings = head ? *head : standard_head(stored, *architecture);
  const Schema schema = schema_of_stored_model(stored, settings, labels_in(stored));
  Model model = assemble(architecture, settings, schema, load_subword_tokenizer(files_of_model(name)));
  auto [tensors, path] = read_pretrained_weights(name, architecture->family);
  load_weights(*model.classifier, std::move(tensors), path, options);
  return model;
}

Model start_from_encoder(const std::string& encoder, const ModelConfig& settings, const Schema& schema,
                         std::shared_ptr<const Tokenizer> tokenizer, int seed) {
  const auto architecture = std::make_shared<Architecture>(read_model_config(encoder));
  Model model = assemble(architecture, settings, schema, std::move(tokenizer));
  torch::manual_seed(seed);
  model.classifier->initialise();
  const Family& family = architecture->family;
  auto [tensors, path] = read_pretrained_weights(encoder, family);
  if (starter_part_named(encoder) != nullptr) copy_starter_outputs(tensors, model);
  std::set<std::string> pretrained;
  for (const auto& [ours, theirs] : model.classifier->backbone().stored_names()) {
    pretrained.insert(theirs.begin(), theirs.end());
  }
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with(family.head.dense)) pretrained.insert(name);
  }
  load_some_weights(*model.classifier, std::move(tensors), path,
                    [&](const auto& name) { return pretrained.contains(name); });
  return model;
}

json pretrained_config(const Model& model) {
  json config = model.architecture->json;
  for (const auto* outdated :
       {"id2label", "label2id", "num_labels", "_num_labels", "torch_dtype", "_name_or_path", "head"})
    config.erase(outdated);
  const char* kind = has_standard_head(model.blueprint()) ? "ForSequenceClassification" : "Model";
  config.update({{"architectures", {fmt::format("{}{}", model.architecture->family.class_name, kind)}},
                 {"problem_type", "single_label_classification"},
                 {"model_type", fmt::format("{}{}", model.precision == Precision::kInt8 ? kInt8Prefix : "",
                                            model.architecture->family.model_type)},
                 {"dtype", "float32"},
                 {"sentence_size", model.config.sentence_size},
                 {"long_text", word_for(model.config.long_text)},
                 {"dropout_rate", model.config.dropout_rate}});
  config.update(model.schema.labels().as_maps());
  return config;
}

}  // namespace sentio
