#pragma once

#include <functional>

#include "textClassifierModel/layers/basic.h"

// Pools a text of any length in bounded memory, a few windows at a time.
namespace sentio {

struct PooledPart {
  Tensor features;         // [1, D]
  Tensor log_weight = {};  // [1]: of this part in a mean; undefined if the greatest value is taken
};

// The mean of `rows`, weighted by their number.
PooledPart mean_part(const Tensor& rows);

// Runs `pool` on each part of a batch of one text, and joins the results as one pooling over the text would: [1, D].
Tensor pool_in_parts(const PackedBatch& text, const std::function<PooledPart(const PackedBatch&)>& pool);

}  // namespace sentio
