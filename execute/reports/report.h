#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "getConfig/config.h"

namespace sentio {

// report.json, as docs/reports.md describes it. It quotes no review.
using Report = nlohmann::json;

// Every report.json and report.html holds this.
inline constexpr std::string_view kReportSignature = "\"scored_on\"";

// That of the folder's model, as its release wrote it; an empty object if it has none that is sound.
Report read_stored_report(const Path& folder);

// report.json and report.html.
void write_report(const Report& report, const Path& folder);

}  // namespace sentio
