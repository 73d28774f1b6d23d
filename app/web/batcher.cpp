#include "app/web/batcher.h"

#include "execute/runtime/machine.h"

namespace sentio {
namespace {

void answer_together(const std::vector<PredictJob>& jobs, std::span<const Query> queries) {
  std::vector<Prediction> predictions;
  try {
    predictions = jobs.front().predictor->predict(queries);
  } catch (...) {
    const Response failure = response_to_exception();
    for (const auto& job : jobs) job.reply(failure);
    return;
  }
  std::span<const Prediction> rest = predictions;
  for (const auto& job : jobs) {
    job.reply(guarded([&] { return job.respond(rest.first(job.queries.size())); }));
    rest = rest.subspan(job.queries.size());
  }
}

}  // namespace

Batcher::Batcher(size_t most_waiting, const MachineConfig& machine, Metrics& metrics)
    : metrics_(metrics),
      queue_(most_waiting),
      worker_([this, machine](const std::stop_token& stop) { work(stop, machine); }) {}

void Batcher::work(const std::stop_token& stop, const MachineConfig& machine) {
  use_cores(machine);
  for (;;) {
    const Predictor* predictor = nullptr;
    int64_t tokens = 0;
    const auto jobs = queue_.take(stop, [&](const PredictJob& job) {
      if (!predictor) predictor = job.predictor.get();
      if (job.predictor.get() != predictor) return false;
      tokens += predictor->cost(job.queries).tokens;
      return tokens <= kTokensInBatch;
    });
    if (jobs.empty()) return;
    std::vector<Query> queries;
    for (const auto& job : jobs) queries.insert(queries.end(), job.queries.begin(), job.queries.end());
    metrics_.count_model_batch(queries.size());
    answer_together(jobs, queries);
  }
}

}  // namespace sentio
