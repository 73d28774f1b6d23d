// ELECTRA: BERT with embeddings that may be narrower than its layers.
#include <nlohmann/json.hpp>

#include "textClassifierModel/backbones/family.h"

namespace sentio {
namespace {

EncoderShape read_shape(const nlohmann::json& config) {
  EncoderShape shape = bert_family().read_shape(config);
  shape.embedding_width = read_size(config, "embedding_size", 4096, 128);
  return shape;
}

}  // namespace

Family electra_family() {
  return {.model_type = "electra",
          .class_name = "Electra",
          .prefix = "electra",
          .layer = bert_family().layer,
          .head = {"classifier.dense", StandardHead::Activation::kGelu, "classifier.out_proj"},
          .read_shape = read_shape};
}

}  // namespace sentio
