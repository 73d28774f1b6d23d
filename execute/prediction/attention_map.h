#pragma once

#include "execute/prediction/model.h"
#include "execute/prediction/predictor.h"

namespace sentio {

inline constexpr size_t kMostTokensInMap = 128;

// Of a batch of one window, whose tokens stand at `places` in the text. `is_part` is left to the caller.
AttentionMap map_attention_of(const Model& model, const PackedBatch& window, std::string_view text,
                              std::span<const Span> places, int64_t layer, int64_t head);

}  // namespace sentio
