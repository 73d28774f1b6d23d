#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <nlohmann/json.hpp>

namespace sentio {

// The learning rate rises, then falls to 0, over the steps [start, end). Continuing a run starts another schedule.
struct Schedule {
  int64_t start = 0;
  int64_t end = 0;

  // The share of the peak rate for the step that follows `done` steps.
  double factor(int64_t done, double warmup_fraction) const {
    const auto length = static_cast<double>(end - start);
    const auto into = static_cast<double>(done - start);
    const double warmup = warmup_fraction * length;
    return std::min({1.0, (into + 1) / std::max(1.0, warmup), (length - into) / std::max(1.0, length - warmup)});
  }
};

// The work since the last line of the metrics.
struct LoggingInterval {
  double loss_sum = 0;
  double seconds = 0;
  int64_t texts = 0;
};

// Where a run stands. With the weights and the optimizer's moments, this is all that resuming needs: the order of the
// rows and the dropout follow from the seed and the step.
struct TrainState {
  int64_t step = 0;  // steps done
  Schedule schedule;

  int64_t best_epoch = 0;  // from 1; 0 before any validation
  double best_loss = std::numeric_limits<double>::max();
  int64_t stale_epochs = 0;

  LoggingInterval interval;
  std::vector<nlohmann::json> metrics;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Schedule, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoggingInterval, loss_sum, seconds, texts)

// As state.json has it, where the interval's key is "stretch".
inline void to_json(nlohmann::json& stored, const TrainState& state) {
  stored = {{"step", state.step},           {"schedule", state.schedule},         {"best_epoch", state.best_epoch},
            {"best_loss", state.best_loss}, {"stale_epochs", state.stale_epochs}, {"stretch", state.interval},
            {"metrics", state.metrics}};
}

inline void from_json(const nlohmann::json& stored, TrainState& state) {
  stored.at("step").get_to(state.step);
  stored.at("schedule").get_to(state.schedule);
  stored.at("best_epoch").get_to(state.best_epoch);
  stored.at("best_loss").get_to(state.best_loss);
  stored.at("stale_epochs").get_to(state.stale_epochs);
  stored.at("stretch").get_to(state.interval);
  stored.at("metrics").get_to(state.metrics);
}

}  // namespace sentio
