#pragma once

#include <nlohmann/json.hpp>

#include "getConfig/config.h"
#include "textClassifierModel/backbones/family.h"

namespace sentio {

// Put before the model_type of an int8 model, so that transformers refuses it and does not misread its weights.
inline constexpr std::string_view kInt8Prefix = "sentio-int8-";

// What a model's config.json says about its encoder.
struct Architecture {
  // Throws InputError for an unknown family, or for an option that would change the answers and that we lack.
  explicit Architecture(nlohmann::json stored);

  // These settings, with the encoder's sizes in place of their own.
  ModelConfig fit(ModelConfig settings) const;

  nlohmann::json json;
  Family family;
  EncoderShape shape;
};

}  // namespace sentio
