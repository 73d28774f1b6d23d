#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data_util/text/tokenizers/subwords.h"
#include "execute/prediction/model.h"

// Models in the layout of Hugging Face's transformers.
namespace sentio {

// A model with its weights, under the head of ours that `head` describes or else the standard one. Throws InputError.
Model load_pretrained(const FileFinder& find, const nlohmann::json& stored, const std::optional<ModelConfig>& head,
                      const Use& use);

// The encoder that `config` names, under a new head for this data.
Model start_from_encoder(const Config& config, const Dataset& data);

// Whether its head is the one for whole texts that transformers has too.
inline bool has_standard_head(const Model& model) {
  return model.config.model == "transformer" && !model.has_targets;
}

// What transformers needs in the config.json of a pretrained model.
nlohmann::json pretrained_config(const Model& model);

}  // namespace sentio
