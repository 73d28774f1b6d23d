#pragma once

#include "app/web/metrics.h"
#include "app/web/work_queue.h"
#include "execute/prediction/predictor.h"

namespace sentio {

// The texts of one request, and how their predictions become its response.
struct PredictJob : Waiting {
  std::shared_ptr<const Predictor> predictor;
  std::shared_ptr<const void> texts;  // what the queries point into
  std::vector<Query> queries;
  std::function<Response(std::span<const Prediction>)> respond;
  bool is_batch = false;  // as the request had it, for the metrics
};

// Runs the model on a thread of its own. A request is never delayed to fill a batch: each batch is what arrived during
// the last.
class Batcher {
 public:
  static constexpr int64_t kTokensInBatch = 2048;

  Batcher(size_t most_waiting, const MachineConfig& machine, Metrics& metrics);

  void push(PredictJob job) { queue_.push(std::move(job)); }
  size_t size() const { return queue_.size(); }

 private:
  void work(const std::stop_token& stop, const MachineConfig& machine);

  Metrics& metrics_;
  WorkQueue<PredictJob> queue_;
  std::jthread worker_;
};

}  // namespace sentio
