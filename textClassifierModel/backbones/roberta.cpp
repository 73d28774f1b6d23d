// RoBERTa and XLM-R: BERT with positions that start after the padding token's number.
#include <nlohmann/json.hpp>

#include "textClassifierModel/backbones/family.h"

namespace sentio {
namespace {

EncoderShape read_shape(const nlohmann::json& config) {
  EncoderShape shape = bert_family().read_shape(config);
  shape.first_position = config.value("pad_token_id", uint16_t{1}) + 1;
  return shape;
}

}  // namespace

Family roberta_family() {
  return {.model_type = "roberta",
          .class_name = "Roberta",
          .prefix = "roberta",
          .layer = bert_family().layer,
          .head = {"classifier.dense", StandardHead::Activation::kTanh, "classifier.out_proj"},
          .read_shape = read_shape};
}

Family xlm_roberta_family() {
  Family family = roberta_family();
  family.model_type = "xlm-roberta";
  family.class_name = "XLMRoberta";
  return family;
}

}  // namespace sentio
