#include "textClassifierModel/classifier.h"

#include "textClassifierModel/assembly.h"

namespace sentio {

Classifier::Classifier(const Blueprint& blueprint)
    : backbone_(make_backbone(blueprint, *this)),
      backbone_parameters_(named_parameters().keys()),
      reader_(make_reader(blueprint, *backbone_, *this)) {
  for (size_t field = 0; field < blueprint.schema.fields.size(); ++field) {
    heads_.push_back(make_head(blueprint, field, *reader_, *this));
    labels_of_heads_.push_back(blueprint.schema.fields[field].labels.size());
  }
}

ModelOutput Classifier::forward(const PackedBatch& batch) const {
  return apply_heads(reader_->read(batch), batch);
}

ModelOutput Classifier::forward_long_text(const PackedBatch& text) const {
  return apply_heads(reader_->read_long_text(text), text);
}

ModelOutput Classifier::apply_heads(Features features, const PackedBatch& batch) const {
  ModelOutput output = heads_.front()->predict(features, batch);
  features.ngram_logits.reset();  // n-grams are counted for the first field alone
  for (const auto& head : std::span(heads_).subspan(1)) {
    output.logits = torch::cat({output.logits, head->predict(features, batch).logits}, 1);
  }
  return output;
}

std::vector<Tensor> Classifier::losses(const PackedBatch& batch, const LossTargets& targets) const {
  Features features = reader_->read(batch);
  const auto labels_by_head = targets.labels.split_with_sizes(labels_of_heads_, 1);
  std::vector<Tensor> all;
  for (size_t i = 0; i < heads_.size(); ++i) {
    std::ranges::move(heads_[i]->losses(features, batch, {labels_by_head[i], targets.weight}), std::back_inserter(all));
    features.ngram_logits.reset();
  }
  return all;
}

AttentionTrace Classifier::trace_attention(const PackedBatch& batch) const {
  std::optional<ops::AttentionRecord> record(std::in_place);
  const Features features = reader_->read(batch);
  const std::vector<Tensor> below = record->weights;
  record.reset();  // a head may keep a record of its own
  return heads_.front()->trace_attention(features, batch, below);
}

void Classifier::initialise(const Tensor& word_vectors) {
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
  backbone_->initialise(word_vectors);
}

std::vector<TrainableParameter> Classifier::prepare_for_training(const TrainingConfig& config) const {
  std::vector<TrainableParameter> trainable;
  for (const auto& parameter : named_parameters()) {
    const std::string& name = parameter.key();
    const bool is_in_backbone = std::ranges::contains(backbone_parameters_, name) && name != Backbone::kMark;
    const double factor = is_in_backbone ? backbone_->rate_factor(name, config) : reader_->rate_factor();
    parameter.value().requires_grad_(factor > 0);
    if (factor > 0) trainable.push_back({name, parameter.value(), factor});
  }
  return trainable;
}

void Classifier::multiply_in(ops::NumberType type) {
  for (const auto& module : modules(/*include_self=*/false)) {
    auto* linear = module->as<LinearLayer>();
    if (linear != nullptr && !linear->stays_fp32) linear->type = type;
  }
}

StoredNames Classifier::names_in_file() const {
  auto names = backbone_->stored_names();
  reader_->add_stored_names(names);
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
