#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "execute/reports/metrics.h"
#include "execute/storage/seen_texts.h"

namespace sentio {

// report.json, as docs/reports.md describes it. It quotes no review.
using Report = nlohmann::json;

// `scored_on` says in words what the rows are.
Report make_report(const Outcomes& outcomes, const Labels& labels, const SeenTexts& seen, std::string_view scored_on);

// A few lines for the terminal.
std::string report_summary(const Report& report);

// That of the folder's model; an empty object if it has none that is sound.
Report read_report(const Path& folder);

// Every report.json and report.html holds this.
inline constexpr std::string_view kReportSignature = "\"scored_on\"";

// report.json and report.html.
void write_report(const Report& report, const Path& folder);

}  // namespace sentio
