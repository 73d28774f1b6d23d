#pragma once

#include "execute/reports/report.h"

namespace sentio {

// Scores the model on a labelled file. Writes the report and the mistakes to config.out, or else beside the model.
Report evaluate(const Path& model_folder, const Path& file, const Config& config);

}  // namespace sentio
