#pragma once

#include <nlohmann/json_fwd.hpp>

#include "execute/prediction/model.h"
#include "execute/storage/load_options.h"
#include "execute/storage/safetensors.h"

// Models in the layout of Hugging Face's transformers.
namespace sentio {

struct Family;

// Under the names that transformers uses today, with the file that they are from. Throws InputError.
std::pair<NamedTensors, Path> read_pretrained_weights(const Path& model, const Family& family);

// A model with its weights, under the head of ours that `head` describes or else the standard one. Throws InputError.
Model load_pretrained(const Path& name, const nlohmann::json& stored, const std::optional<ModelConfig>& head,
                      const LoadOptions& options);

// The pretrained `encoder`, a folder or a Hub name, under new layers whose weights follow from `seed`.
Model start_from_encoder(const std::string& encoder, const ModelConfig& settings, const Schema& schema,
                         std::shared_ptr<const Tokenizer> tokenizer, int seed);

// What transformers needs in the config.json of a pretrained model.
nlohmann::json pretrained_config(const Model& model);

}  // namespace sentio
