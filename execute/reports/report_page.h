#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

namespace sentio {

// report.html: one file that needs nothing else.
std::string report_page(const nlohmann::json& report);

}  // namespace sentio
