#pragma once

#include <string>

#include "app/output/format.h"
#include "execute/jobs/audit.h"
#include "execute/jobs/compress.h"

// A job's results as text for the terminal.
namespace sentio {

// The share of each label, for all the rows and by group.
std::string prediction_summary(const PredictionSummary& summary, const Format& format, const OutputConfig& config);

// With config.json, a line for each finding; otherwise the counts and the first few of each kind.
std::string audit_lines(const Audit& audit, const OutputConfig& config);

std::string compression_summary(const Compression& result, const OutputConfig& config);

}  // namespace sentio
