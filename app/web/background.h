#pragma once

#include "app/web/work_queue.h"
#include "getConfig/config.h"

namespace sentio {

// Threads for what takes long: files, images, explanations and very long texts. They have a low priority, so the
// system gives their cores to short requests whenever those come.
class Background {
 public:
  explicit Background(const MachineConfig& config);

  // `work` must reply to the request, or throw.
  void push(Waiting request, std::function<void()> work) { queue_.push({std::move(request), std::move(work)}); }

 private:
  struct Job : Waiting {
    std::function<void()> work;
  };

  WorkQueue<Job> queue_;
  std::vector<std::jthread> workers_;
};

// For the calling thread, and those that it starts.
void lower_priority();

}  // namespace sentio
