#include "app/web/background.h"

#include <sys/resource.h>
#include <unistd.h>

#include "execute/runtime/machine.h"

namespace sentio {
namespace {

constexpr size_t kWorkers = 4;
constexpr size_t kMostWaiting = 64;

}  // namespace

Background::Background(const MachineConfig& config) : queue_(kMostWaiting) {
  const auto work = [this, config](const std::stop_token& stop) {
    lower_priority();
    use_cores(config);
    for (;;) {
      const auto jobs = queue_.take(stop, [](const Job& /*next*/) { return false; });
      if (jobs.empty()) return;
      try {
        jobs.front().work();
      } catch (...) {
        jobs.front().reply(response_to_exception());
      }
    }
  };
  while (workers_.size() < kWorkers) workers_.emplace_back(work);
}

void lower_priority() {
  ::setpriority(PRIO_PROCESS, ::gettid(), ::getpriority(PRIO_PROCESS, ::gettid()) + 10);
}

}  // namespace sentio
