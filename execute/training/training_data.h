#pragma once

#include "data_util/batch/example.h"
#include "data_util/dataset/labelled_rows.h"

namespace sentio {

// What a run learns from. It must outlive the run.
struct TrainingData {
  const Examples& train;
  std::span<const LabelledRow> valid;  // picks the best epoch; without any, the last is kept
  size_t usual_length = 0;             // for the Model
};

}  // namespace sentio
