#include "textClassifierModel/backbones/backbone.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {

void store_as(StoredNames& names, const std::string& ours, std::string_view theirs) {
  for (const std::string part : {".weight", ".bias"}) names[ours + part].push_back(std::string(theirs) + part);
}

Backbone::Backbone(const Blueprint& blueprint, torch::nn::Module& owner) : width_(blueprint.config.embedding_size) {
  if (blueprint.config.mark_target) mark_ = owner.register_parameter(kMark, torch::empty({width_}));
}

Tensor Backbone::first_states(const PackedBatch& batch) const {
  return ops::take(encode(batch).states, as_tensor(batch.window_offsets).slice(0, 0, -1));
}

void Backbone::initialise(const Tensor& /*word_vectors*/) {
  if (mark_.defined()) mark_.detach().normal_(0, 0.1);
}

Tensor Backbone::marked(const Tensor& inputs, const PackedBatch& batch) const {
  if (!mark_.defined()) return inputs;
  const auto rows = tokens_of(batch.targets).rows;
  return inputs.index_add(0, ops::to_device_of(inputs, rows), mark_.expand({rows.size(0), -1}));
}

}  // namespace sentio
