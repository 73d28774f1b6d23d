// Prints one core's fp32 GFLOP/s on multiply-adds that touch no memory.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>

#define HWY_DISABLED_TARGETS HWY_ALL_SVE
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/peak_flops.cpp"
#include <hwy/foreach_target.h>
// Only after foreach_target.h:
#include <hwy/highway.h>
#include <hwy/nanobenchmark.h>

HWY_BEFORE_NAMESPACE();
namespace sentio::HWY_NAMESPACE {
namespace {

double gigaflops() {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr int64_t kRounds = 300'000'000;
  const hn::ScalableTag<float> floats;
  const auto factor = hn::Set(floats, static_cast<float>(hwy::Unpredictable1()) / 1024);
  std::array<hn::Vec<decltype(floats)>, 12> sums;  // enough to hide each one's latency
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = hn::Set(floats, static_cast<float>(i));
  const auto start = std::chrono::steady_clock::now();
  for (int64_t round = 0; round < kRounds; ++round) {
    HWY_UNROLL(12) for (auto& sum : sums) sum = hn::MulAdd(sum, factor, factor);
  }
  HWY_UNROLL(12) for (const auto& sum : sums) hwy::PreventElision(hn::GetLane(sum));
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return 2.0 * kRounds * sums.size() * hn::Lanes(floats) / time.count();
}

}  // namespace
}  // namespace sentio::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sentio {
namespace {

double best_gigaflops() {
  HWY_EXPORT_T(Table, gigaflops);
  return std::max(HWY_DYNAMIC_DISPATCH_T(Table)(), HWY_DYNAMIC_DISPATCH_T(Table)());
}

}  // namespace
}  // namespace sentio

int main() {
  std::cout << sentio::best_gigaflops() << '\n';
}
#endif
