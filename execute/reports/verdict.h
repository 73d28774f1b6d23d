#pragma once

#include "execute/reports/report.h"

// What a report's accuracy would hide.
namespace sentio {

// A gain in accuracy or mean recall that is worth having.
inline constexpr double kClearGain = 0.1;

// Adds `beats_guessing`, `too_few_rows` and `rarely_found`.
void add_verdict(Report& report, const Report& beats_guessing);

// Their warnings, a line each.
std::string verdict_in_words(const Report& report);

// A line about the texts that the model cannot read, if there are any.
std::string unreadable_in_words(const Report& report, std::string_view consequence);

}  // namespace sentio
