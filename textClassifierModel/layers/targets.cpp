#include "textClassifierModel/layers/targets.h"

namespace sentio {

float nearness(int64_t token, const PackedBatch::Target& target) {
  constexpr float kHalfWay = 5;  // tokens
  const auto distance = static_cast<float>(std::max({target.begin - token, token + 1 - target.end, int64_t{0}}));
  return 1 / (1 + distance * distance / (kHalfWay * kHalfWay));
}

TokenRuns tokens_of(const std::vector<PackedBatch::Target>& targets) {
  std::vector<int64_t> rows;
  std::vector<int64_t> offsets{0};
  for (const auto& target : targets) {
    for (int64_t token = target.begin; token < target.end; ++token) rows.push_back(token);
    offsets.push_back(std::ssize(rows));
  }
  return {as_tensor(rows), as_tensor(offsets)};
}

TokenRuns tokens_around_targets(const PackedBatch& batch) {
  std::vector<int64_t> rows;
  std::vector<int64_t> offsets{0};
  std::vector<float> weights;
  for (const auto& target : batch.targets) {
    for (int64_t token = batch.text_offsets[target.text]; token < batch.text_offsets[target.text + 1]; ++token) {
      rows.push_back(token);
      weights.push_back(nearness(token, target));
    }
    offsets.push_back(std::ssize(rows));
  }
  return {as_tensor(rows), as_tensor(offsets), as_tensor(weights)};
}

Tensor targets_of_texts(const PackedBatch& batch) {
  std::vector<int64_t> offsets(batch.texts() + 1);
  for (const auto& target : batch.targets) ++offsets[target.text + 1];
  return as_tensor(offsets).cumsum(0);
}

}  // namespace sentio
