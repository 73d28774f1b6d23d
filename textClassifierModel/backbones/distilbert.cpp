// DistilBERT: BERT's layers under other names, with no token types.
#include <nlohmann/json.hpp>

#include "textClassifierModel/backbones/family.h"

namespace sentio {
namespace {

EncoderShape read_shape(const nlohmann::json& config) {
  EncoderShape shape;
  shape.width = read_size(config, "dim", 4096);
  shape.layers = read_size(config, "n_layers", 48);
  shape.heads = read_size(config, "n_heads", shape.width);
  shape.feed_forward_width = read_size(config, "hidden_dim", 16384);
  shape.activation = read_activation(config, "activation");
  shape.vocabulary_size = read_size(config, "vocab_size", 2'000'000);
  shape.embedding_width = shape.width;
  shape.positions = read_size(config, "max_position_embeddings", 100'000, 512);
  return shape;
}

}  // namespace

Family distilbert_family() {
  return {.model_type = "distilbert",
          .class_name = "DistilBert",
          .prefix = "distilbert",
          .layer = {.stack = "transformer.layer",
                    .query_key_value = {"attention.q_lin", "attention.k_lin", "attention.v_lin"},
                    .attention_out = "attention.out_lin",
                    .attention_norm = "sa_layer_norm",
                    .up = "ffn.lin1",
                    .down = "ffn.lin2",
                    .feed_forward_norm = "output_layer_norm"},
          .head = {"pre_classifier", StandardHead::Activation::kRelu, "classifier"},
          .read_shape = read_shape};
}

}  // namespace sentio
