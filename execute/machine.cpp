#include "execute/machine.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include <ATen/Parallel.h>
#include <malloc.h>
#include <sched.h>

#include "getConfig/strings.h"
#include "textClassifierModel/kernels/kernels.h"
#include "textClassifierModel/profile.h"
#include "textClassifierModel/threads.h"

namespace sentio {
namespace {

std::optional<int> cores_of_group(const Path& folder) {
  double quota = 0;  // stays 0 for "max"; version 1 says -1
  double period = 0;
  std::ifstream(folder / "cpu.max") >> quota >> period;
  std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
  std::ifstream(folder / "cpu.cfs_period_us") >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return std::max(1, static_cast<int>(std::round(quota / period)));
}

int usable_cores() {
  int cores = at::intraop_default_num_threads();  // OMP_NUM_THREADS, else the physical cores
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) cores = std::min(cores, CPU_COUNT(&allowed));
  return std::min(cores, container_cores().value_or(cores));
}

// Each step frees and allocates the same buffers. Handed back to the system, they would fault in page by page again.
void keep_freed_memory() {
  constexpr int kMiB = 1 << 20;
  // NOLINTBEGIN(concurrency-mt-unsafe): before any work starts
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);
  mallopt(M_TRIM_THRESHOLD, 1024 * kMiB);
  mallopt(M_TOP_PAD, 64 * kMiB);
  // NOLINTEND(concurrency-mt-unsafe)
}

}  // namespace

void use_machine(const JobConfig& config) {
  keep_freed_memory();
  use_cores(config);
  if (config.profile) start_profile();
}

void use_cores(const JobConfig& config) {
  static const int usable = usable_cores();  // before any thread has set its own count
  use_threads(config.threads.value_or(usable));
}

double flops_per_second() {
  constexpr int64_t kSide = 768;
  constexpr double kShareOfProducts = 0.75;  // training is more than its matrix products
  const std::vector<float> ones(kSide * kSide, 1);
  std::vector<std::vector<float>> results(free_threads(), ones);
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int trial = 0; trial < 5; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    parallel_each(std::ssize(results), [&](int64_t thread) {
      kernels::multiply(
          {{ones.data(), kSide}, {ones.data(), kSide}, results[thread].data(), kSide, kSide, kSide, kSide});
    });
    best = std::min<std::chrono::duration<double>>(best, std::chrono::steady_clock::now() - start);
  }
  return kShareOfProducts * 2 * std::pow(kSide, 3) * static_cast<double>(results.size()) / best.count();
}

std::string time_by_op() {
  return profile_table();
}

std::optional<int> container_cores(const Path& root) {
  std::optional<int> least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');  // number, controllers, group
    if (fields.size() < 3) continue;
    for (Path group = Path(fields[2]).relative_path();; group = group.parent_path()) {
      const auto cores = cores_of_group(root / "sys/fs/cgroup" / fields[1] / group);
      if (cores) least = std::min(*cores, least.value_or(*cores));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace sentio
