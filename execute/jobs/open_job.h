#pragma once

#include "data_util/dataset/source.h"
#include "execute/runtime/process_group.h"
#include "execute/storage/workspace.h"
#include "execute/training/create_model.h"

namespace sentio {

// A training job with its folder locked, its encoder chosen and its data ready. Its sources are not read again.
struct OpenJob {
  std::unique_ptr<Workspace> workspace;  // null but on rank 0
  TrainingSetup setup;
  TokenizedData data;
  bool is_sample = false;
};

// Every rank must call this. Throws InputError.
OpenJob open_job(const Config& config, const Sources& sources, ProcessGroup& group);

inline Path mistakes_file(const JobConfig& job) {
  return job.working_directory / "mistakes.csv";
}

}  // namespace sentio
