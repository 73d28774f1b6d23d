#pragma once

#include "data_util/batch/packed_batch.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// A run of a batch's tokens for each of its targets.
struct TokenRuns {
  Tensor rows;           // [entries]
  Tensor offsets;        // [targets + 1]
  Tensor nearness = {};  // [entries]

  Tensor from(const Tensor& states) const { return ops::take(states, rows); }
};

// 1 in the target, and falling toward 0 with the distance from it.
float nearness(int64_t token, const PackedBatch::Target& target);

TokenRuns tokens_of(const std::vector<PackedBatch::Target>& targets);

// Each target's whole text, with the nearness of its tokens.
TokenRuns tokens_around_targets(const PackedBatch& batch);

// Text i has the targets [offsets[i], offsets[i + 1]).
Tensor targets_of_texts(const PackedBatch& batch);

}  // namespace sentio
