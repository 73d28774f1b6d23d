#include "execute/runtime/thread_count.h"

#include <algorithm>

namespace sentio {

int thread_count(const CoreLimits& limits) {
  int threads = limits.default_threads;
  if (!limits.is_set_by_user) threads /= limits.ranks_on_machine;
  threads = std::min(threads, limits.cores_in_mask / limits.ranks_on_mask);
  if (limits.container_cores) threads = std::min(threads, *limits.container_cores / limits.ranks_on_machine);
  return std::max(1, threads);
}

}  // namespace sentio
