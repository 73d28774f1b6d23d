#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "app/web/http.h"

namespace sentio {

// A request that waits for a worker.
struct Waiting {
  std::function<bool()> is_abandoned;
  Reply reply;
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();

  // Whether its client has gone, or has waited too long. The first second is for clients that half-close after sending.
  bool is_stale() const {
    const auto waited = std::chrono::steady_clock::now() - since;
    return waited > std::chrono::seconds(30) || (waited > std::chrono::seconds(1) && is_abandoned());
  }
};

// A bounded queue of jobs that derive from Waiting. What does not fit, or goes stale, is answered with 429.
template <typename Job>
class WorkQueue {
 public:
  explicit WorkQueue(size_t capacity) : capacity_(capacity) {}

  void push(Job job) {
    std::unique_lock lock(mutex_);
    if (jobs_.size() >= capacity_) {
      lock.unlock();
      job.reply(overloaded());
      return;
    }
    jobs_.push_back(std::move(job));
    lock.unlock();
    arrival_.notify_one();
  }

  // Waits for a job, and takes it with those behind it for as long as `joins(job)`. Takes none once told to stop.
  std::vector<Job> take(const std::stop_token& stop, const auto& joins) {
    std::vector<Job> taken;
    std::unique_lock lock(mutex_);
    while (taken.empty()) {
      const bool has_jobs = arrival_.wait(lock, stop, [&] { return !jobs_.empty(); });
      if (!has_jobs) break;
      while (!jobs_.empty()) {
        Job& job = jobs_.front();
        if (job.is_stale()) {
          job.reply(overloaded());
        } else {
          const bool fits = joins(job);  // called for the first job too, so that it can count that one
          if (!fits && !taken.empty()) break;
          taken.push_back(std::move(job));
        }
        jobs_.pop_front();
      }
    }
    return taken;
  }

  size_t size() const {
    const std::scoped_lock lock(mutex_);
    return jobs_.size();
  }

 private:
  size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::deque<Job> jobs_;
};

}  // namespace sentio
