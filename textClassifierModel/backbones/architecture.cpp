#include "textClassifierModel/backbones/architecture.h"

#include <algorithm>

#include "getConfig/input_error.h"

namespace sentio {
namespace {

Family family_of(const nlohmann::json& config) {
  auto type = config.value("model_type", "untyped");
  if (type.starts_with(kInt8Prefix)) type.erase(0, kInt8Prefix.size());
  for (const Family& family :
       {bert_family(), distilbert_family(), electra_family(), ernie_family(), roberta_family(), xlm_roberta_family()}) {
    if (family.model_type == type) return family;
  }
  throw InputError("{} models are not supported; use BERT, DistilBERT, RoBERTa, XLM-R, ELECTRA or ERNIE", type);
}

}  // namespace

Architecture::Architecture(nlohmann::json stored) try : json(std::move(stored)), family(family_of(json)) {
  if (json.value("position_embedding_type", "absolute") != "absolute" || json.value("is_decoder", false)) {
    throw InputError("only encoders with absolute positions are supported");
  }
  shape = family.read_shape(json);
  if (shape.width % shape.heads != 0) throw InputError("its heads do not divide its width");
  if (shape.longest_window() < 3) throw InputError("it has too few positions");
} catch (const std::exception& error) {
  throw InputError("cannot use the model's config.json: {}", error.what());
}

ModelConfig Architecture::fit(ModelConfig settings) const {
  settings.embedding_size = shape.width;
  settings.num_layers = shape.layers;
  settings.num_heads = shape.heads;
  settings.diff = shape.feed_forward_width;
  settings.sentence_size = std::clamp(settings.sentence_size, 3, shape.longest_window());
  settings.pooling = Pooling::kMean;
  settings.ngrams = 0;
  return settings;
}

}  // namespace sentio
