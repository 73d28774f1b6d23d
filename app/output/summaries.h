#pragma once

#include <string>

#include "execute/jobs/audit.h"
#include "execute/jobs/compress.h"
#include "execute/jobs/predict.h"

// Results as text.
namespace sentio {

// A line for each answer: JSON, or fields with tabs between.
std::string answer_lines(const std::vector<Answer>& answers, const Model& model, const Config& config);

// The share of each label, for all the rows and by group.
std::string prediction_summary(const PredictionSummary& summary, const Model& model, const Config& config);

// With config.json, a line for each finding; otherwise the counts and the first few of each kind.
std::string audit_lines(const Audit& audit, const Config& config);

std::string compression_summary(const Compression& result, const Config& config);

}  // namespace sentio
