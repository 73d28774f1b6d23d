// AdamW through LibTorch's fused kernel, with no wait for the host.
#include "execute/training/optimizer.h"

namespace sentio {
namespace {

// What the fused kernel takes: tensors that move at one rate.
struct Group {
  std::vector<Tensor> values, gradients, firsts, seconds;
};

// A table's touched rows, once for each entry of its gradient. Repeats get equal results, so the host need never learn
// how many rows are distinct.
struct Gathered {
  Tensor rows;
  std::array<Tensor, 3> tables;
  std::array<Tensor, 3> parts;
};

}  // namespace

Tensor AdamW::update_on_gpu(const std::vector<GradientSum>& sums, double rate, int64_t step) {
  std::map<std::pair<double, bool>, Group> groups;  // by rate factor, and whether they decay
  std::vector<Gathered> gathered;
  std::vector<Tensor> dense;
  std::vector<Tensor> squares;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    Parameter& parameter = parameters_[i];
    const auto pieces = pieces_of(sums, i);
    std::array state{parameter.value.detach(), parameter.first, parameter.second};
    Tensor gradient = pieces[0];
    if (gradient.is_sparse()) {
      const auto [rows, entries] = entries_of(pieces);
      if (rows.numel() == 0) continue;
      if (!parameter.row_sums.defined()) parameter.row_sums = at::zeros_like(parameter.first);
      gradient = parameter.row_sums.index_add_(0, rows, entries).index_select(0, rows);
      parameter.row_sums.index_fill_(0, rows, 0);
      squares.push_back((gradient * entries).sum());
      gathered.push_back({rows, state, {}});
      for (Tensor& table : state) table = table.index_select(0, rows);
      gathered.back().parts = state;
    } else {
      for (const Tensor& piece : std::span(pieces).subspan(1)) gradient = gradient + piece;
      dense.push_back(gradient);
    }
    Group& group = groups[{parameter.rate_factor, parameter.value.dim() > 1}];
    group.values.push_back(state[0]);
    group.gradients.push_back(gradient);
    group.firsts.push_back(state[1]);
    group.seconds.push_back(state[2]);
  }
  squares.push_back(at::stack(at::_foreach_norm(dense, 2)).square().sum());
  const auto norm = at::stack(squares).sum().sqrt();
  const auto scale = clip_norm_ > 0 ? (norm.reciprocal() * clip_norm_).clamp_max(1) : at::ones_like(norm);
  const auto count = at::full_like(norm, step);
  for (const auto& [kind, group] : groups) {
    const auto [factor, decays] = kind;
    const auto gradients = at::_foreach_mul(group.gradients, scale);
    if (l2_penalty_ > 0) at::_foreach_add_(gradients, group.values, 2 * l2_penalty_);
    at::_fused_adamw_(group.values, gradients, group.firsts, group.seconds, {}, std::vector(gradients.size(), count),
                      rate * factor, kBeta1, kBeta2, decays ? weight_decay_ / factor : 0, kEpsilon, /*amsgrad=*/false,
                      /*maximize=*/false);
  }
  for (const auto& [rows, tables, parts] : gathered) {
    for (size_t i = 0; i < tables.size(); ++i) tables[i].index_copy_(0, rows, parts[i]);
  }
  return norm;
}

}  // namespace sentio
