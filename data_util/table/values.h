#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "data_util/table/table.h"
#include "data_util/text/folding.h"

// What the text of a cell stands for, and how the formats spell it.
namespace sentio::tables {

bool is_blank(const Cell& cell);
bool is_blank(const Row& row);

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);

// The value of a text that is one finite decimal number and nothing else.
std::optional<double> parse_number(std::string_view text);

// Whether a number keeps its digits as a double. A long id does not.
bool fits_double(std::string_view number);

// Whether a spreadsheet would run this cell of a CSV file. The writer puts an apostrophe before such a cell, and the
// reader removes it. Leading apostrophes are skipped here, so that a text's own survive the round trip.
bool looks_like_formula(std::string_view text);

void append_json_string(std::string& json, std::string_view text);
void append_json_value(std::string& json, const Cell& cell);

}  // namespace sentio::tables
