#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace sentio {

// Prometheus metrics, under the names that text-embeddings-inference gives them. Thread-safe.
class Metrics {
 public:
  Metrics();

  // `error_type` is empty for a success.
  void count_request(bool is_batch, std::string_view error_type, double seconds);
  void count_model_batch(size_t texts);

  std::string text(size_t queue_size) const;

 private:
  struct Histogram {
    std::vector<double> bounds;
    std::vector<int64_t> counts = std::vector<int64_t>(bounds.size() + 1);
    double sum = 0;

    void add(double value);
    std::string text(std::string_view name) const;
  };
  using Counters = std::map<std::string, int64_t, std::less<>>;

  mutable std::mutex mutex_;
  Counters requests_, successes_, failures_;
  Histogram seconds_{{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10}};
  Histogram batch_sizes_{{1, 2, 4, 8, 16, 32, 64, 128, 256}};
};

}  // namespace sentio
