// BERT, from which most other families differ in a few points.
#include <nlohmann/json.hpp>

#include "textClassifierModel/backbones/family.h"

namespace sentio {
namespace {

EncoderShape read_shape(const nlohmann::json& config) {
  EncoderShape shape;
  shape.width = read_size(config, "hidden_size", 4096);
  shape.layers = read_size(config, "num_hidden_layers", 48);
  shape.heads = read_size(config, "num_attention_heads", shape.width);
  shape.feed_forward_width = read_size(config, "intermediate_size", 16384);
  shape.activation = read_activation(config, "hidden_act");
  shape.norm_epsilon = config.value("layer_norm_eps", shape.norm_epsilon);
  shape.vocabulary_size = read_size(config, "vocab_size", 2'000'000);
  shape.embedding_width = shape.width;
  shape.positions = read_size(config, "max_position_embeddings", 100'000, 512);
  shape.token_types = read_size(config, "type_vocab_size", 1024, 2);
  return shape;
}

}  // namespace

Family bert_family() {
  return {.model_type = "bert",
          .class_name = "Bert",
          .prefix = "bert",
          .layer = {.stack = "encoder.layer",
                    .query_key_value = {"attention.self.query", "attention.self.key", "attention.self.value"},
                    .attention_out = "attention.output.dense",
                    .attention_norm = "attention.output.LayerNorm",
                    .up = "intermediate.dense",
                    .down = "output.dense",
                    .feed_forward_norm = "output.LayerNorm"},
          .head = {"bert.pooler.dense", StandardHead::Activation::kTanh, "classifier"},
          .read_shape = read_shape};
}

}  // namespace sentio
