#include "textClassifierModel/backbones/architecture.h"

#include <algorithm>
#include <array>

#include "getConfig/input_error.h"

namespace sentio {
namespace {

using enum Family::Head;

constexpr std::array<Family, 6> kFamilies{{
    {"bert", "bert", "Bert", "bert.pooler.dense", kTanh, "classifier"},
    {"ernie", "ernie", "Ernie", "ernie.pooler.dense", kTanh, "classifier"},
    {"distilbert", "distilbert", "DistilBert", "pre_classifier", kRelu, "classifier"},
    {"roberta", "roberta", "Roberta", "classifier.dense", kTanh, "classifier.out_proj", true},
    {"xlm-roberta", "roberta", "XLMRoberta", "classifier.dense", kTanh, "classifier.out_proj", true},
    {"electra", "electra", "Electra", "classifier.dense", kGelu, "classifier.out_proj"},
}};

kernels::Activation activation_named(const std::string& name) {
  if (name == "gelu") return kernels::Activation::kGelu;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return kernels::Activation::kGeluTanh;
  if (name == "relu") return kernels::Activation::kRelu;
  throw InputError("the activation {} is not supported", name);
}

}  // namespace

Architecture::Architecture(nlohmann::json stored) try : json(std::move(stored)) {
  auto type = json.value("model_type", "untyped");
  if (type.starts_with(kInt8Prefix)) type.erase(0, kInt8Prefix.size());
  family = std::ranges::find(kFamilies, type, &Family::model_type);
  if (family == kFamilies.end()) {
    throw InputError("{} models are not supported; use BERT, DistilBERT, RoBERTa, XLM-R, ELECTRA or ERNIE", type);
  }
  if (json.value("position_embedding_type", "absolute") != "absolute" || json.value("is_decoder", false)) {
    throw InputError("only encoders with absolute positions are supported");
  }
  const bool is_distilled = type == "distilbert";
  const auto count = [&](const char* key, int most, int fallback = 0) {
    const auto value = json.value(key, int64_t{fallback});
    if (value < 1 || value > most) throw InputError("its {} must be 1 to {}", key, most);
    return static_cast<int>(value);
  };
  config.embedding_size = count(is_distilled ? "dim" : "hidden_size", 4096);
  config.num_layers = count(is_distilled ? "n_layers" : "num_hidden_layers", 48);
  config.num_heads = count(is_distilled ? "n_heads" : "num_attention_heads", config.embedding_size);
  config.diff = count(is_distilled ? "hidden_dim" : "intermediate_size", 16384);
  if (config.embedding_size % config.num_heads != 0) throw InputError("its heads do not divide its width");
  activation = activation_named(json.value(is_distilled ? "activation" : "hidden_act", "gelu"));
  if (!is_distilled) epsilon = json.value("layer_norm_eps", epsilon);

  vocabulary_size = count("vocab_size", 2'000'000);
  embedding_width = type == "electra" ? count("embedding_size", 4096, 128) : config.embedding_size;
  positions = count("max_position_embeddings", 100'000, 512);
  if (family->positions_follow_padding) first_position = json.value("pad_token_id", uint16_t{1}) + 1;
  if (!is_distilled) token_types = count("type_vocab_size", 1024, 2);
  if (type == "ernie" && json.value("use_task_id", false)) task_types = count("task_type_vocab_size", 1024, 3);
  config.sentence_size = static_cast<int>(positions - first_position);
  if (config.sentence_size < 3) throw InputError("it has too few positions");
} catch (const std::exception& error) {
  throw InputError("cannot use the model's config.json: {}", error.what());
}

}  // namespace sentio
