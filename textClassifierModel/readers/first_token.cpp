#include "textClassifierModel/readers/first_token.h"

#include "textClassifierModel/backbones/architecture.h"
#include "textClassifierModel/layers/long_text.h"

namespace sentio {

FirstTokenReader::FirstTokenReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner)
    : Reader(backbone),
      standard_(blueprint.architecture->family.head),
      dense_(owner.register_module("head_dense", make_linear(backbone.width(), backbone.width()))) {}

Features FirstTokenReader::read(const PackedBatch& batch) const {
  std::vector<int64_t> windows_of_texts;
  windows_of_texts.reserve(batch.text_offsets.size());
  for (const int64_t token : batch.text_offsets) windows_of_texts.push_back(batch.window_at(token));
  return {transform(ops::mean_pool(backbone().first_states(batch), as_tensor(windows_of_texts)))};
}

Features FirstTokenReader::read_long_text(const PackedBatch& text) const {
  const auto pooled =
      pool_in_parts(text, [&](const PackedBatch& part) { return mean_part(backbone().first_states(part)); });
  return {transform(pooled)};
}

Tensor FirstTokenReader::transform(const Tensor& pooled) const {
  const auto dense = ops::linear(pooled, *dense_);
  if (standard_.activation == StandardHead::Activation::kTanh) return dense.tanh();
  return standard_.activation == StandardHead::Activation::kRelu ? dense.relu() : at::gelu(dense);
}

void FirstTokenReader::add_stored_names(StoredNames& names) const {
  store_as(names, "head_dense", standard_.dense);
  store_as(names, head_name(), standard_.out);
}

}  // namespace sentio
