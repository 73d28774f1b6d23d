#include "textClassifierModel/layers/long_text.h"

#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

constexpr int64_t kTokensInPart = 1024;

}  // namespace

PooledPart mean_part(const Tensor& rows) {
  return {rows.mean(0, /*keepdim=*/true), rows.new_full({1}, std::log(rows.size(0)))};
}

Tensor pool_in_parts(const PackedBatch& text, const std::function<PooledPart(const PackedBatch&)>& pool) {
  const int64_t windows_in_part = std::max<int64_t>(1, kTokensInPart / text.window_offsets[1]);
  const int64_t parts = (text.windows() + windows_in_part - 1) / windows_in_part;
  const auto pool_part = [&](int64_t part) {
    const int64_t first = part * windows_in_part;
    return pool(text.part(first, std::min(first + windows_in_part, text.windows())));
  };
  // One tensor for all. A small one from each part would lie between its freed buffers, and keep them from being
  // reused.
  const PooledPart first = pool_part(0);
  const bool is_mean = first.log_weight.defined();
  const Tensor features = first.features.repeat({parts, 1});
  const Tensor log_weights = is_mean ? first.log_weight.repeat({parts}) : Tensor();
  parallel_as_free(parts - 1, [&](int64_t index) {
    const int64_t part = index + 1;
    const PooledPart pooled = pool_part(part);
    features.narrow(0, part, 1).copy_(pooled.features);
    if (is_mean) log_weights.narrow(0, part, 1).copy_(pooled.log_weight);
  });
  return is_mean ? log_weights.softmax(0).unsqueeze(0).mm(features) : features.amax(0, /*keepdim=*/true);
}

}  // namespace sentio
