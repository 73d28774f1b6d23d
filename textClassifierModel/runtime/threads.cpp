#include "textClassifierModel/runtime/threads.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>

namespace sentio {

void use_threads(int count) {
  static std::mutex shared_count;
  const std::scoped_lock lock(shared_count);
  at::get_num_threads();  // a thread's first call takes on the count that any thread last set, so it must come first
  at::set_num_threads(count);
}

int64_t free_threads() {
  return at::in_parallel_region() ? 1 : at::get_num_threads();
}

void parallel_for(int64_t count, int64_t grain, const std::function<void(int64_t, int64_t)>& work) {
  const bool with_gradients = c10::GradMode::is_enabled();
  at::parallel_for(0, count, grain, [&](int64_t begin, int64_t end) {
    // Both settings are thread-local. Softmax tails and Adam's old moments are denormal, which is slow on some CPUs.
    const c10::AutoGradMode mode(with_gradients);
    at::Context::setFlushDenormal(true);
    work(begin, end);
  });
}

void parallel_each(int64_t count, const std::function<void(int64_t)>& work) {
  parallel_for(count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) work(index);
  });
}

void parallel_as_free(int64_t count, const std::function<void(int64_t)>& work) {
  std::atomic<int64_t> next = 0;
  parallel_each(std::min(count, free_threads()), [&](int64_t /*thread*/) {
    for (;;) {
      const int64_t index = next.fetch_add(1);
      if (index >= count) return;
      work(index);
    }
  });
}

}  // namespace sentio
