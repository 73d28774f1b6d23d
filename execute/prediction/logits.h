#pragma once

#include "execute/prediction/model.h"

namespace sentio {

// Runs a model that gives a label for each input. An input with no tokens gets no logits.
std::vector<Logits> logits_of(const Model& model, const Windowing& windowing, std::span<const Input> inputs);

}  // namespace sentio
