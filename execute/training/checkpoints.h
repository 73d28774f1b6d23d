#pragma once

#include <optional>

#include "execute/training/run_identity.h"
#include "execute/training/trainer.h"

namespace sentio {

// The folders checkpoints/step-N of one run. Each is a model folder with the trainer's state added.
class Checkpoints {
 public:
  Checkpoints(Path folder, RunIdentity run) : folder_(std::move(folder)), run_(std::move(run)) {}

  // A trainer at the newest sound checkpoint that this run can go on from, made by `make`. Logs what it finds.
  std::unique_ptr<Trainer> resume(const std::function<std::unique_ptr<Trainer>(Model)>& make);

  // Saves the trainer's step, unless it is saved, and removes every other checkpoint but the run's one before.
  void save(const Trainer& trainer);

  // Once a run has ended, its last is all that more epochs would need.
  void keep_only_latest();

 private:
  void discard(const Path& checkpoint) const;

  Path folder_;
  RunIdentity run_;
  Path latest_;  // of this run
};

}  // namespace sentio
