#include "execute/runtime/machine.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <fstream>

#include <ATen/Parallel.h>
#include <fmt/ranges.h>
#include <malloc.h>
#include <sched.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "execute/runtime/thread_count.h"
#include "getConfig/strings.h"
#include "textClassifierModel/device_choice.h"
#include "textClassifierModel/kernels/kernels.h"
#include "textClassifierModel/runtime/device.h"
#include "textClassifierModel/runtime/profile.h"
#include "textClassifierModel/runtime/threads.h"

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

// The cores that this process may run on.
std::vector<int> affinity_mask() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return {};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
  return value != nullptr && *value != '\0';
}

// For a process on its own.
CoreLimits core_limits() {
  const auto mask = affinity_mask();
  return {.default_threads = at::intraop_default_num_threads(),
          .is_set_by_user = is_set("OMP_NUM_THREADS") || is_set("MKL_NUM_THREADS"),
          .cores_in_mask = mask.empty() ? INT_MAX : static_cast<int>(mask.size()),
          .container_cores = container_cores()};
}

// Every rank must call this.
int threads_of_rank(ProcessGroup& group) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  ::gethostname(host.data(), HOST_NAME_MAX);
  const std::string own = fmt::format("{} {}", host.data(), fmt::join(affinity_mask(), ","));
  CoreLimits limits = core_limits();
  limits.ranks_on_machine = group.local_size;
  limits.ranks_on_mask = std::clamp<int>(std::ranges::count(group.all_gather(own), own), 1, group.local_size);
  return thread_count(limits);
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

// LLVM's OpenMP marks each process with a file. On a full disk that file stays empty, and would crash the next process
// that gets the same number.
void remove_empty_openmp_mark() {
  for (const Path folder : {"/dev/shm", "/tmp"}) {
    const Path mark = folder / fmt::format("__KMP_REGISTERED_LIB_{}_{}", ::getpid(), ::getuid());
    if (std::error_code absent; std::filesystem::file_size(mark, absent) == 0) std::filesystem::remove(mark, absent);
  }
}

}  // namespace

void use_machine(const MachineConfig& config) {
  ProcessGroup alone;
  use_machine(config, alone);
}

void use_machine(const MachineConfig& config, ProcessGroup& group) {
  remove_empty_openmp_mark();
  keep_freed_memory();
  if (group.size > 1) {
    use_threads(config.threads.value_or(threads_of_rank(group)));
  } else {
    use_cores(config);
  }
  choose_device(config, group.local_rank);
  if (const auto& [place, uses_bf16] = current_device(); !place.is_cpu()) {
    spdlog::info("Computing on {} in {}", place.str(), uses_bf16 ? "bf16" : "fp32");
  }
  if (config.profile) start_profile();
}

void use_cores(const MachineConfig& config) {
  static const int usable = thread_count(core_limits());  // before any thread has set its own count
  use_threads(config.threads.value_or(usable));
}

std::string explain_failure(const std::exception& error) {
  const auto* of_torch = dynamic_cast<const c10::Error*>(&error);
  const std::string_view cause = of_torch ? of_torch->what_without_backtrace() : error.what();
  const auto says = [&](std::string_view words) { return of_torch && cause.contains(words); };
  const bool on_gpu = says("out of memory");
  if (!on_gpu && !says("can't allocate memory") && !dynamic_cast<const std::bad_alloc*>(&error))
    return std::string(cause);
  return fmt::format(
      "the {} ran out of memory; in training lower batch_size or sentence_size, or else use a smaller model{}",
      on_gpu ? "GPU" : "machine", on_gpu ? " or device = cpu" : "");
}

double flops_per_second(bool uses_bf16) {
  constexpr double kModestGpu = 3e12;
  if (!current_device().place.is_cpu()) return kModestGpu;
  constexpr int64_t kSide = 768;
  constexpr double kShareOfProducts = 0.75;  // training is more than its matrix products
  const std::vector<float> ones(kSide * kSide, 1);
  std::vector<std::vector<float>> results(free_threads(), ones);
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (int trial = 0; trial < 5; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    parallel_each(std::ssize(results), [&](int64_t thread) {
      kernels::Product product{
          {ones.data(), kSide}, {ones.data(), kSide}, results[thread].data(), kSide, kSide, kSide, kSide};
      if (uses_bf16) product.type = kernels::NumberType::kBf16;
      kernels::multiply(product);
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
