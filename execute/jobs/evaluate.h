#pragma once

#include "execute/reports/report.h"

namespace sentio {

// Scores the model on a labelled file. Writes the report and the mistakes to output.out, or else beside the model.
Report evaluate(const Path& model_folder, const Path& file, const InferenceConfig& inference, const InputConfig& input,
                const OutputConfig& output);

}  // namespace sentio
