#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

// What a report's accuracy would hide.
namespace sentio {

// Adds `beats_guessing` and `rarely_found` to a report of any release.
void add_verdict(nlohmann::json& report);

// Their warnings, a line each.
std::string verdict_in_words(const nlohmann::json& report);

}  // namespace sentio
