// Each fused op against its reference: on every instruction set that this machine has, at ragged sizes.
#include <catch2/generators/catch_generators.hpp>
#include <hwy/targets.h>
#include <torch/utils.h>

#include "comparison.h"
#include "textClassifierModel/ops/reference.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

using test::offsets_of;
using test::Tensors;
using enum ops::NumberType;
namespace reference = ops::reference;

// Starts off any alignment, and ends where its allocation does, so that the address sanitizer sees an overrun.
Tensor input(at::IntArrayRef sizes) {
  return torch::randn({c10::multiply_integers(sizes) + 1}).slice(0, 1).view(sizes).requires_grad_();
}

void on_every_target(const std::function<void()>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    CAPTURE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

void check_op(const Tensors& inputs, const std::function<Tensor()>& fused, const std::function<Tensor()>& plain,
              double tolerance = test::kFp32Tolerance) {
  on_every_target([&] {
    for (const int threads : {1, 3}) {
      CAPTURE(threads);
      use_threads(threads);
      test::check_same_function(fused(), inputs, plain(), inputs, tolerance);
    }
  });
}

TEST_CASE("linear and feed-forward match their references") {
  torch::manual_seed(1);
  const auto [rows, in, out] = GENERATE(table<int64_t, int64_t, int64_t>(
      {{1, 1, 1}, {3, 7, 2}, {15, 80, 240}, {301, 33, 49}, {23, 515, 17}, {9, 20, 1024}, {270, 300, 290}}));
  CAPTURE(rows, in, out);
  const auto x = input({rows, in});
  const ops::Affine up{input({out, in}), input({out})};
  const ops::Affine down{input({in, out}), input({in})};
  check_op({x, up.weight, up.bias}, [&] { return ops::linear(x, up); }, [&] { return reference::linear(x, up); });

  for (const auto activation : {ops::Activation::kGelu, ops::Activation::kGeluTanh, ops::Activation::kRelu}) {
    if (activation == ops::Activation::kRelu) {
      // Whole numbers and a half: no sum is so near 0 that rounding could flip its ReLU.
      for (const auto& whole : {x, up.weight, up.bias}) whole.detach().round_();
      up.bias.detach().add_(0.5);
    }
    check_op(
        {x, up.weight, up.bias, down.weight, down.bias}, [&] { return ops::feed_forward(x, up, down, activation); },
        [&] { return reference::feed_forward(x, up, down, activation); });
  }
}

TEST_CASE("products in bf16 round their operands, and nothing else") {
  torch::manual_seed(11);
  const auto [rows, in, out] =
      GENERATE(table<int64_t, int64_t, int64_t>({{1, 1, 1}, {3, 7, 2}, {101, 33, 49}, {5, 801, 299}, {803, 17, 19}}));
  CAPTURE(rows, in, out);
  const auto x = input({rows, in});
  const ops::Affine map{input({out, in}), input({out}), {}, kBf16};
  const auto out_grad = torch::randn({rows, out});
  const auto rounded = [](const Tensor& values) { return values.detach().to(at::kBFloat16).to(at::kFloat); };
  // Halfway cases may round either way.
  for (const Tensor& values : {x, map.weight, out_grad}) values.detach().view(at::kInt).bitwise_or_(1);
  on_every_target([&] {
    const auto result = ops::linear(x, map);
    test::check_close(result, at::linear(rounded(x), rounded(map.weight), map.bias));
    const auto grads = torch::autograd::grad({result}, {x, map.weight}, {out_grad});
    test::check_close(grads[0], rounded(out_grad).mm(rounded(map.weight)));
    test::check_close(grads[1], rounded(out_grad).t().mm(rounded(x)));
  });
}

TEST_CASE("attention in bf16 is near its reference") {
  torch::manual_seed(12);
  const auto [heads, width] = GENERATE(table<int64_t, int64_t>({{3, 7}, {1, 64}}));
  const auto offsets = offsets_of({2, 33, 101});
  const ops::AttentionLayout layout{offsets, offsets, heads, GENERATE(false, true), kBf16};
  CAPTURE(heads, width, layout.causal);
  const auto all = input({136, 3 * heads * width});
  const auto with = [&](auto attention) {
    return [&, attention] { return attention(all.chunk(3, 1)[0], all.chunk(3, 1)[1], all.chunk(3, 1)[2], layout); };
  };
  check_op({all}, with(ops::attention), with(reference::attention), /*tolerance=*/0.01);
  CHECK_FALSE(with(ops::attention)().allclose(with(reference::attention)(), 1e-4, 1e-4));
}

ops::Affine packed(const ops::Affine& map, ops::NumberType type, int64_t parts = 1) {
  return {{}, map.bias, ops::pack(map.weight.chunk(parts), type), type};
}

TEST_CASE("packed weights give what plain ones do: in fp32 exactly, and in bf16 and int8 nearly") {
  const torch::NoGradGuard no_gradients;
  torch::manual_seed(10);
  use_threads(GENERATE(1, 3));
  const auto [rows, in, out] = GENERATE(table<int64_t, int64_t, int64_t>({{1, 1, 3}, {25, 67, 105}, {9, 130, 21}}));
  CAPTURE(rows, in, out);
  const auto x = input({rows, in});
  const ops::Affine up{input({out, in}) / std::sqrt(in), input({out})};
  const ops::Affine down{input({in, out}) / std::sqrt(out), input({in})};
  on_every_target([&] {
    const auto [first, rest] = packed(up, kFp32, 3).split(out / 3);
    test::check_close(torch::cat({ops::linear(x, first), ops::linear(x, rest)}, 1), reference::linear(x, up));
    for (const auto activation : {ops::Activation::kGelu, ops::Activation::kRelu}) {
      const auto expected = reference::feed_forward(x, up, down, activation);
      test::check_close(ops::feed_forward(x, packed(up, kFp32), packed(down, kFp32), activation), expected);
      for (const auto& [type, tolerance] : {std::pair{kBf16, 0.01}, {kInt8, 0.03}}) {
        const auto rough = [&](const Tensor& some) {
          return ops::feed_forward(some, packed(up, type), packed(down, type), activation);
        };
        CHECK((rough(x) - expected).norm().item<double>() < tolerance * expected.norm().item<double>());
        CHECK(rough(torch::cat({x * 1000, x}))[-1].equal(rough(x.slice(0, -1))[0]));
      }
    }
  });
}

TEST_CASE("the greatest int8 values do not overflow") {
  const torch::NoGradGuard no_gradients;
  const auto signs = as_tensor(std::vector{1.0F, -1.0F});
  const ops::Affine map{signs.unsqueeze(1).repeat({1, 4096}), torch::zeros({2})};
  on_every_target([&] { test::check_close(ops::linear(torch::ones({1, 4096}), packed(map, kInt8))[0], signs * 4096); });
}

TEST_CASE("attention matches its reference") {
  torch::manual_seed(2);
  const auto [heads, width] = GENERATE(table<int64_t, int64_t>({{1, 1}, {8, 10}, {3, 7}, {2, 64}, {1, 53}}));
  const bool causal = GENERATE(false, true);
  const bool cross = GENERATE(false, true);
  CAPTURE(heads, width, causal, cross);
  const auto key_offsets = offsets_of({1, 17, 0, 101, 48, 3});
  const ops::AttentionLayout layout{cross ? offsets_of({1, 2, 0, 50, 0, 1}) : key_offsets, key_offsets, heads, causal};
  const auto queries = input({layout.query_offsets[-1].item<int64_t>(), heads * width});
  const auto both = input({key_offsets[-1].item<int64_t>(), 2 * heads * width});
  const auto with = [&](auto attention) {
    return [&, attention] { return attention(queries, both.chunk(2, 1)[0], both.chunk(2, 1)[1], layout); };
  };
  check_op({queries, both}, with(ops::attention), with(reference::attention));

  const auto gains = input({width});
  const auto values = input({both.size(0), heads * 37});
  const auto additive = [&](auto attention) {
    return [&, attention] { return attention(queries, both.chunk(2, 1)[0], gains, values, layout); };
  };
  if (width <= 10)
    check_op({queries, both, gains, values}, additive(ops::additive_attention),
             additive(reference::additive_attention));
}

TEST_CASE("a recurrence matches its reference") {
  torch::manual_seed(8);
  const ops::Recurrence recurrence{GENERATE(ops::Cell::kLstm, ops::Cell::kGru), offsets_of({3, 1, 0, 7, 3}),
                                   GENERATE(false, true)};
  const int64_t width = GENERATE(1, 21);
  const int64_t gates = kernels::gates_of(recurrence.cell) * width;
  const auto inputs = input({14, gates});
  const ops::Affine hidden{input({gates, width}), input({gates})};
  hidden.weight.detach().mul_(0.3);
  check_op(
      {inputs, hidden.weight, hidden.bias}, [&] { return ops::recur(inputs, hidden, recurrence); },
      [&] { return reference::recur(inputs, hidden, recurrence); });
}

TEST_CASE("dropout, residual and norm match their reference") {
  torch::manual_seed(3);
  const auto [rows, width] = GENERATE(table<int64_t, int64_t>({{1, 3}, {5, 80}, {700, 77}, {2, 513}}));
  const bool training = GENERATE(false, true);
  CAPTURE(rows, width, training);
  const auto x = input({rows, width});
  const auto residual = input({rows, width});
  const ops::Affine norm{input({width}), input({width})};
  const ops::Dropout dropout{training ? torch::randint(INT32_MIN, INT32_MAX, {rows}, at::kInt) : Tensor(), 0xF00DF00D,
                             0.3};
  check_op(
      {x, residual, norm.weight, norm.bias}, [&] { return ops::add_norm(x, residual, norm, dropout, 1e-5); },
      [&] { return reference::add_norm(x, residual, norm, dropout, 1e-5); });
  check_op({x}, [&] { return ops::dropout(x, dropout); }, [&] { return reference::dropout(x, dropout); });
}

TEST_CASE("dropout drops its share, differently at each site") {
  torch::manual_seed(4);
  const auto keys = torch::randint(INT32_MIN, INT32_MAX, {500}, at::kInt);
  const auto ones = torch::ones({500, 200});
  const auto dropped = [&](uint32_t site) {
    return ops::add_norm(ones, ones, *make_norm(200), {keys, site, 0.2}, 1e-5).lt(0).to(at::kFloat);
  };
  CHECK(std::abs(dropped(1).mean().item<double>() - 0.2) < 0.005);
  CHECK(std::abs((dropped(1) * dropped(0x51ED270B)).mean().item<double>() - 0.04) < 0.003);
}

TEST_CASE("sums of rows and pooling match their references") {
  torch::manual_seed(5);
  const int64_t width = GENERATE(1, 2, 19, 64, 9000);
  CAPTURE(width);
  const auto table = input({11, width});
  const ops::Bags bags{offsets_of({3, 0, 1, 26}), torch::randint(11, {30}, at::kLong), torch::randn({30})};
  check_op({table}, [&] { return ops::sum_bags(table, bags); }, [&] { return reference::sum_bags(table, bags); });
  const auto runs = offsets_of({1, 7, 3});
  check_op({table}, [&] { return ops::mean_pool(table, runs); }, [&] { return reference::mean_pool(table, runs); });
  check_op({table}, [&] { return ops::max_pool(table, runs); }, [&] { return reference::max_pool(table, runs); });
}

}  // namespace
}  // namespace sentio
