#include "textClassifierModel/classifier.h"

#include "getConfig/input_error.h"
#include "textClassifierModel/backbones/pretrained_encoder.h"
#include "textClassifierModel/backbones/scratch_encoder.h"

namespace sentio {
namespace {

std::unique_ptr<Backbone> make_backbone(const Blueprint& blueprint, torch::nn::Module& owner) {
  if (blueprint.architecture) return std::make_unique<PretrainedEncoder>(blueprint, owner);
  if (blueprint.config.model == "transformer" || blueprint.config.finds_targets())
    return std::make_unique<ScratchEncoder>(blueprint, owner);
  return std::make_unique<WordEmbeddings>(blueprint, owner);
}

}  // namespace

void refuse_as_not_a_number() {
  throw InputError("the model gives scores that are not numbers; train it again");
}

Classifier::Classifier(const Blueprint& blueprint)
    : backbone_(make_backbone(blueprint, *this)), backbone_parameters_(named_parameters().keys()) {}

void Classifier::initialise() {
  const auto pretrained = backbone_->stored_names();
  // By name, so that a seed's weights do not depend on the order in which a model builds its parts.
  auto parts = named_children().pairs();
  std::ranges::sort(parts, {}, [](const auto& part) { return part.first; });
  for (const auto& [name, part] : parts) {
    for (const auto& module : part->named_modules(name)) {
      auto* layer = module.value()->as<Layer>();
      if (layer != nullptr && !pretrained.contains(module.key() + ".weight")) layer->initialise();
    }
  }
  backbone_->initialise();
}

double Classifier::rate_factor(const std::string& parameter, const TrainingConfig& config) const {
  const bool is_backbones = std::ranges::count(backbone_parameters_, parameter) > 0 && parameter != Backbone::kMark;
  return is_backbones ? backbone_->rate_factor(parameter, config) : backbone_->rate_factor_of_new_layers();
}

StoredNames Classifier::names_in_file() const {
  auto names = stored_names();
  for (const auto& name : named_parameters().keys()) names.try_emplace(name, 1, name);
  return names;
}

NamedTensors Classifier::weights() const {
  const auto names = names_in_file();
  NamedTensors all;
  for (const auto& parameter : named_parameters()) {
    const auto& stored = names.at(parameter.key());
    const auto parts = parameter.value().detach().chunk(std::ssize(stored));
    for (size_t i = 0; i < stored.size(); ++i) all[stored[i]] = parts[i];
  }
  return all;
}

}  // namespace sentio
