#include "textClassifierModel/readers/first_token.h"

#include "textClassifierModel/layers/long_text.h"

namespace sentio {

FirstTokenClassifier::FirstTokenClassifier(const Blueprint& blueprint)
    : Classifier(blueprint),
      family_(*blueprint.architecture->family),
      encoder_(dynamic_cast<const PretrainedEncoder&>(backbone())),
      dense_(register_module("head_dense", make_linear(encoder_.width(), encoder_.width()))),
      out_(register_module("head_out", make_output_layer(encoder_.width(), blueprint.labels))) {}

Tensor FirstTokenClassifier::forward(const PackedBatch& batch) const {
  std::vector<int64_t> windows_of_texts;
  windows_of_texts.reserve(batch.text_offsets.size());
  for (const int64_t token : batch.text_offsets) windows_of_texts.push_back(batch.window_at(token));
  return head_logits(ops::mean_pool(encoder_.first_states(batch), as_tensor(windows_of_texts)));
}

Tensor FirstTokenClassifier::forward_long_text(const PackedBatch& text) const {
  return head_logits(
      pool_in_parts(text, [&](const PackedBatch& part) { return mean_part(encoder_.first_states(part)); }));
}

Tensor FirstTokenClassifier::head_logits(const Tensor& features) const {
  const auto pooled = ops::linear(features, *dense_);
  if (family_.head_activation == Family::Head::kTanh) return ops::linear(pooled.tanh(), *out_);
  return ops::linear(family_.head_activation == Family::Head::kRelu ? pooled.relu() : at::gelu(pooled), *out_);
}

// The first of the two layers is often pretrained too.
double FirstTokenClassifier::rate_factor(const std::string& parameter, const TrainingConfig& config) const {
  return parameter.starts_with("head_") ? 1 : Classifier::rate_factor(parameter, config);
}

StoredNames FirstTokenClassifier::stored_names() const {
  auto names = Classifier::stored_names();
  store_as(names, "head_dense", family_.head_dense);
  store_as(names, "head_out", family_.head_out);
  return names;
}

}  // namespace sentio
