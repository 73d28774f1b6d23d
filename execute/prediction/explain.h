#pragma once

#include "execute/prediction/model.h"
#include "execute/prediction/prediction.h"

namespace sentio {

// The `count` words that move the answer `label` most, either way, strongest first. Each word is removed in turn,
// wherever it stands in its passage.
std::vector<Influence> explain_by_removal(const Model& model, const Query& query, int32_t label, size_t count);

}  // namespace sentio
