#pragma once

#include <nlohmann/json.hpp>

#include "execute/prediction/model.h"

namespace sentio {

struct Validation {
  double loss = 0;         // the epoch with the least is kept
  nlohmann::json figures;  // for metrics.jsonl
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Validation, loss, figures)

Validation validate(const Model& model, const Examples& rows, std::span<const float> label_weights);

// The figures, for the log. Empty if a line of the metrics holds none.
std::string validation_in_words(const nlohmann::json& line);

}  // namespace sentio
