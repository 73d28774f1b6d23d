// ERNIE: BERT with an optional table of task types.
#include <nlohmann/json.hpp>

#include "textClassifierModel/backbones/family.h"

namespace sentio {
namespace {

EncoderShape read_shape(const nlohmann::json& config) {
  EncoderShape shape = bert_family().read_shape(config);
  if (config.value("use_task_id", false)) shape.task_types = read_size(config, "task_type_vocab_size", 1024, 3);
  return shape;
}

}  // namespace

Family ernie_family() {
  return {.model_type = "ernie",
          .class_name = "Ernie",
          .prefix = "ernie",
          .layer = bert_family().layer,
          .head = {"ernie.pooler.dense", StandardHead::Activation::kTanh, "classifier"},
          .read_shape = read_shape};
}

}  // namespace sentio
