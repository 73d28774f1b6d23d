#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data_util/tokenizers/subwords.h"
#include "execute/model.h"

// Models in the layout of Hugging Face's transformers.
namespace sentio {

// A model that has a head for whole texts, with its weights. Throws InputError.
Model load_pretrained(const FileFinder& find, const nlohmann::json& stored);

// The encoder that `config` names, under a new head for these labels.
Model start_from_encoder(const Config& config, const Labels& labels);

// What transformers needs in the config.json of a pretrained model.
nlohmann::json pretrained_config(const Model& model);

}  // namespace sentio
