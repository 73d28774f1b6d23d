#include "execute/prediction/batches.h"

#include <c10/core/GradMode.h>

#include "data_util/batch/packed_batch.h"
#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/runtime/profile.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

constexpr int64_t kTextsPerThread = 8;

// As many as keep a batch's states in a core's cache, and enough to be worth fetching the weights for.
int64_t tokens_in_batch(const ModelConfig& config) {
  return std::clamp(98304 / config.embedding_size, 192, 1024);
}

}  // namespace

void for_each_batch(const std::vector<int64_t>& lengths, const ModelConfig& config,
                    const std::function<void(const std::vector<int64_t>&)>& work) {
  auto groups = current_device().place.is_cpu() ? group_by_tokens(lengths, tokens_in_batch(config), free_threads())
                                                : group_by_tokens(lengths, kTokensAtOnceOnGpu, 1);
  const c10::NoGradGuard no_gradients;
  parallel_as_free(std::ssize(groups), [&](int64_t index) {
    std::erase_if(groups[index], [&](int64_t text) { return lengths[text] == 0; });
    if (!groups[index].empty()) work(groups[index]);
  });
}

void tokenize_each(int64_t count, const std::function<void(int64_t)>& work) {
  parallel_for(count, kTextsPerThread, [&](int64_t begin, int64_t end) {
    const Timed timed("tokenizer");
    for (int64_t text = begin; text < end; ++text) work(text);
  });
}

}  // namespace sentio
