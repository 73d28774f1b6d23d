#include "textClassifierModel/runtime/profile.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

using Clock = std::chrono::steady_clock;

struct Total {
  std::string_view name;
  double seconds = 0;  // thread-seconds
  double flops = 0;
};

std::atomic<bool> profiling = false;
Clock::time_point profile_start;  // NOLINT(bugprone-throwing-static-initialization): it is a number
std::mutex totals_mutex;
std::map<std::string_view, Total> totals;

// A scope outside a parallel region occupies all the threads.
double thread_seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count() * static_cast<double>(free_threads());
}

}  // namespace

Timed::Timed(std::string_view name, double flops) : name_(name), flops_(flops) {
  if (profiling) start_ = Clock::now();
}

Timed::~Timed() {
  if (!profiling) return;
  const double seconds = thread_seconds_since(start_);
  const std::scoped_lock lock(totals_mutex);
  Total& total = totals[name_];
  total.name = name_;
  total.seconds += seconds;
  total.flops += flops_;
}

void start_profile() {
  totals.clear();
  profile_start = Clock::now();
  profiling = true;
}

std::string profile_table() {
  Total whole{"total", thread_seconds_since(profile_start)};
  Total rest{"other, and idle threads", whole.seconds};
  std::vector<Total> rows;
  for (const auto& [name, total] : totals) {
    rows.push_back(total);
    rest.seconds -= total.seconds;
    whole.flops += total.flops;
  }
  std::ranges::sort(rows, std::greater(), &Total::seconds);
  rows.insert(rows.end(), {rest, whole});

  std::string table = fmt::format("{:<26}{:>9}{:>8}{:>9}\n", "op", "seconds", "share", "GFLOP/s");
  for (const auto& row : rows) {
    const double seconds = row.seconds / static_cast<double>(free_threads());
    table += fmt::format("{:<26}{:>9.3f}{:>7.1f}%", row.name, seconds, 100 * row.seconds / whole.seconds);
    table += row.flops > 0 ? fmt::format("{:>9.0f}\n", row.flops / seconds / 1e9) : "\n";
  }
  return table;
}

}  // namespace sentio
