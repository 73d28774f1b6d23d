#pragma once

#include <optional>
#include <string>
#include <string_view>

// How a workbook spells dates, cell addresses and characters that XML lacks, in both directions.
namespace sentio::tables {

// A date is a count of days from 1899-12-30, and a time alone is a fraction of a day.
std::optional<std::string> date_of_serial(double days);
std::optional<double> serial_of_date(std::string_view date);

// "AB" is column 27, from 0.
std::string column_letters(size_t column);
size_t column_of_address(std::string_view address);

// A control character is written as in "_x000D_".
void append_escaped_xml(std::string& xml, std::string_view text);
void unescape_characters(std::string& text);

}  // namespace sentio::tables
