#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sentio {

// These treat ASCII only, and pass other bytes through.
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// The text with a space for each control character, so that it cannot break a line or steer a terminal.
std::string printable(std::string_view text);

// The trimmed parts of `text`, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

// The candidate that `word` is a likely misspelling of, or an empty view.
std::string_view closest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace sentio
