#pragma once

#include <functional>
#include <vector>

#include "getConfig/config.h"

namespace sentio {

// Groups texts of these lengths into batches that suit the model and the machine, and has the threads run `work` on
// each, with no gradients. A text of length 0 is left out.
void for_each_batch(const std::vector<int64_t>& lengths, const ModelConfig& config,
                    const std::function<void(const std::vector<int64_t>& texts)>& work);

// Has the threads run `work` on each of `count` texts.
void tokenize_each(int64_t count, const std::function<void(int64_t text)>& work);

}  // namespace sentio
