#pragma once

#include "data_util/dataset/labels.h"
#include "execute/reports/metrics.h"
#include "execute/reports/report.h"
#include "execute/storage/seen_texts.h"

// The report of a model that gives each row one label.
namespace sentio {

// There must be an outcome.
Report label_figures(const Outcomes& outcomes, const Labels& labels, const SeenTexts& seen);

// Null if the rows have only one label, and so cannot tell.
Report labels_beat_guessing(const Report& report);

std::string label_figures_in_words(const Report& report);

}  // namespace sentio
