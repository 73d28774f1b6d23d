#pragma once

#include <optional>

namespace sentio {

// What bounds the threads of one process.
struct CoreLimits {
  int default_threads = 1;      // LibTorch's: OMP_NUM_THREADS or MKL_NUM_THREADS, else the physical cores
  bool is_set_by_user = false;  // by one of those variables, which count for each process
  int cores_in_mask = 1;        // its affinity mask
  int ranks_on_mask = 1;        // that have this very mask; a launcher may give each its own
  std::optional<int> container_cores = {};
  int ranks_on_machine = 1;
};

int thread_count(const CoreLimits& limits);

}  // namespace sentio
