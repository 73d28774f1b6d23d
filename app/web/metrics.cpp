#include "app/web/metrics.h"

#include <algorithm>

#include <fmt/format.h>

#include "getConfig/strings.h"

namespace sentio {

Metrics::Metrics()
    : requests_{{"batch", 0}, {"single", 0}},
      successes_(requests_),
      failures_{{"backend", 0}, {"empty", 0}, {"overloaded", 0}, {"unhealthy", 0}, {"validation", 0}} {}

void Metrics::count_request(bool is_batch, std::string_view error_type, double seconds) {
  const char* method = is_batch ? "batch" : "single";
  const std::scoped_lock lock(mutex_);
  ++requests_[method];
  if (error_type.empty()) {
    seconds_.add(seconds);
    ++successes_[method];
  } else {
    ++failures_[lower_case(error_type)];
  }
}

void Metrics::count_model_batch(size_t texts) {
  const std::scoped_lock lock(mutex_);
  batch_sizes_.add(static_cast<double>(texts));
}

std::string Metrics::text(size_t queue_size) const {
  const auto counter = [](std::string_view name, std::string_view label, const Counters& counts) {
    auto lines = fmt::format("# TYPE {} counter\n", name);
    for (const auto& [value, count] : counts) lines += fmt::format("{}{{{}=\"{}\"}} {}\n", name, label, value, count);
    return lines;
  };
  const std::scoped_lock lock(mutex_);
  return counter("te_request_count", "method", requests_) + counter("te_request_success", "method", successes_) +
         counter("te_request_failure", "err", failures_) + seconds_.text("te_request_duration") +
         batch_sizes_.text("te_batch_next_size") +
         fmt::format("# TYPE te_queue_size gauge\nte_queue_size {}\n", queue_size);
}

void Metrics::Histogram::add(double value) {
  const auto bucket = std::ranges::lower_bound(bounds, value) - bounds.begin();
  ++counts[bucket];
  sum += value;
}

std::string Metrics::Histogram::text(std::string_view name) const {
  auto lines = fmt::format("# TYPE {} histogram\n", name);
  int64_t total = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    total += counts[i];
    const std::string bound = i < bounds.size() ? fmt::to_string(bounds[i]) : "+Inf";
    lines += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, bound, total);
  }
  return lines + fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, sum, total);
}

}  // namespace sentio
