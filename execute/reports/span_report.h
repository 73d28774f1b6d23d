#pragma once

#include "data_util/dataset/labels.h"
#include "execute/reports/extraction_score.h"
#include "execute/reports/report.h"

// The report of a model that finds targets.
namespace sentio {

Report span_figures(const ExtractionScore& score, const Labels& labels);

bool spans_beat_guessing(const Report& report);

std::string span_figures_in_words(const Report& report);

}  // namespace sentio
