#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// A duration is spelt as hours, minutes and seconds, such as "25:30:00" or "-00:00:01.5".
namespace sentio::tables {

// `ticks_per_second` is a power of ten, up to a billion.
std::string format_duration(int64_t ticks, int64_t ticks_per_second);

// Nothing if the text is no duration, or is not a whole number of microseconds that fits.
std::optional<int64_t> microseconds_of_duration(std::string_view text);

}  // namespace sentio::tables
