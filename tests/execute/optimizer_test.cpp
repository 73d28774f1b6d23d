#include "execute/training/optimizer.h"

#include <catch2/generators/catch_generators.hpp>
#include <torch/nn/utils/clip_grad.h>
#include <torch/optim/adamw.h>
#include <torch/utils.h>

#include "execute/training/train_state.h"
#include "textClassifierModel/comparison.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

struct Weights {
  Tensor matrix = torch::randn({7, 13}).requires_grad_();
  Tensor table = torch::randn({41, 5}).requires_grad_();
  std::vector<TrainableParameter> all{{"matrix", matrix}, {"table", table}};
};

TEST_CASE("AdamW with clipping matches LibTorch's, and leaves untouched rows alone") {
  use_threads(GENERATE(1, 3));
  torch::manual_seed(7);
  const Weights ours;
  const auto untouched = ours.table[40].detach().clone();
  const auto matrix = ours.matrix.detach().clone().requires_grad_();
  const auto rows = ours.table.detach().slice(0, 0, 40).clone().requires_grad_();
  torch::optim::AdamW theirs({matrix, rows}, torch::optim::AdamWOptions(0.05).weight_decay(0.3));
  AdamW optimizer(ours.all, make_config({{"weight_decay", "0.3", "", {}}, {"clip_norm", "25", "", {}}}));

  for (int step = 1; step <= 5; ++step) {
    std::vector<GradientSum> sums(2);
    matrix.mutable_grad() = torch::zeros_like(matrix);
    rows.mutable_grad() = torch::zeros_like(rows);
    for (const int thread : {0, 1, 1}) {
      const auto dense = torch::randn_like(matrix) * step / 3;
      const auto indices = torch::cat({torch::randperm(40), torch::randint(40, {9}, at::kLong)}).unsqueeze(0);
      const auto sparse = at::_sparse_coo_tensor_unsafe(indices, torch::randn({49, 5}) * step / 3, {41, 5});
      matrix.mutable_grad() += dense;
      rows.mutable_grad() += sparse.to_dense().slice(0, 0, 40);
      sums[thread].add(torch::zeros({}), {dense, sparse});
    }
    const auto norm = optimizer.update(sums, 0.05, step).item<double>();
    CHECK(std::abs(norm - torch::nn::utils::clip_grad_norm_({matrix, rows}, 25)) < 1e-3);
    theirs.step();
  }
  test::check_close(ours.matrix, matrix);
  test::check_close(ours.table.slice(0, 0, 40), rows);
  CHECK(ours.table[40].equal(untouched));
}

TEST_CASE("an L2 penalty is a gradient of twice itself times the weight") {
  const Weights weights;
  const auto before = weights.matrix.detach().clone();
  std::vector<GradientSum> sums(1);
  sums[0].add(torch::zeros({}), {torch::ones_like(before), torch::zeros({41, 5})});
  AdamW optimizer(weights.all, make_config({{"l2_penalty", "0.5", "", {}}, {"clip_norm", "0", "", {}}}));
  optimizer.update(sums, 0.1, 1);
  test::check_close(optimizer.moments().at("matrix.first_moment"), 0.1 * (1 + before));
}

TEST_CASE("a gradient that is not finite shows in its norm") {
  const Weights weights;
  std::vector<GradientSum> sums(1);
  sums[0].add(torch::zeros({}), {torch::ones({7, 13}), torch::full({41, 5}, NAN)});
  CHECK(std::isnan(AdamW(weights.all, make_config({})).update(sums, 0.1, 1).item<double>()));
}

TEST_CASE("the rate rises to its peak, then falls toward 0") {
  const Schedule schedule{100, 120};
  CHECK(schedule.factor(100, 0.2) == 0.25);
  CHECK(schedule.factor(104, 0.2) == 1);
  CHECK(schedule.factor(119, 0.2) == 1.0 / 16);
  CHECK(Schedule{0, 1}.factor(0, 0) == 1);
}

}  // namespace
}  // namespace sentio
