#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "execute/runtime/process_group.h"

namespace sentio {

struct Progress {
  std::string_view phase;  // "epoch 2/4", "fold 1/5"
  int64_t step = 0;
  int64_t steps = 0;
  double loss = 0;
  double texts_per_second = 0;
  double seconds_left = 0;
};

// How a caller watches, stops and shares training.
struct TrainHooks {
  std::function<void()> on_start = [] {};  // before this, dying at once loses nothing
  std::function<void(const Progress&)> on_step = [](const Progress&) {};
  std::function<bool()> should_stop = [] { return false; };
  std::shared_ptr<ProcessGroup> group = std::make_shared<ProcessGroup>();
};

// Thrown when should_stop said so, once the run's place is saved.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sentio
