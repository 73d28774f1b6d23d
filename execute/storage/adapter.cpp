#include "execute/storage/adapter.h"

#include <ATen/ATen.h>

#include "execute/storage/weights.h"

namespace sentio {
namespace {

constexpr std::string_view kLeft = ".left";
constexpr std::string_view kRight = ".right";

}  // namespace

NamedTensors make_adapter(const NamedTensors& base, const NamedTensors& tuned, int64_t rank) {
  NamedTensors adapter;
  for (const auto& [name, weight] : tuned) {
    const auto before = base.find(name);
    if (before != base.end() && before->second.equal(weight)) continue;
    if (!is_large(weight)) {
      adapter[name] = weight.to(at::kHalf);
    } else if (before == base.end()) {
      add_in_int8(adapter, name, weight);
    } else {
      const auto [left, strengths, right] = at::linalg_svd(weight - before->second, /*full_matrices=*/false);
      add_in_int8(adapter, name + std::string(kLeft), (left * strengths).t().slice(0, 0, rank));
      add_in_int8(adapter, name + std::string(kRight), right.slice(0, 0, rank));
    }
  }
  return adapter;
}

void apply_adapter(NamedTensors adapter, NamedTensors& weights, const Path& source) {
  const auto take_first = [&] {
    const auto [name, tensor] = *adapter.begin();
    return take_in_fp32(adapter, name, tensor.sizes(), source);
  };
  // In the order of their names, NAME.left is followed by NAME.right.
  while (!adapter.empty()) {
    std::string name = adapter.begin()->first;
    if (!name.ends_with(kLeft)) {
      weights[name] = take_first();
      continue;
    }
    name.resize(name.size() - kLeft.size());
    const at::Tensor left = take_first();
    const at::Tensor right = take_first();
    const at::Tensor before = take_in_fp32(weights, name, {left.size(1), right.size(1)}, source);
    weights[name] = before.addmm(left.t(), right);
  }
}

}  // namespace sentio
