#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sentio::tables {

// The encoding that a byte-order mark names, or an empty string.
std::string marked_encoding(std::string_view bytes);

// Whether bytes are UTF-8, except for a few broken ones.
bool is_mostly_utf8(std::string_view bytes);

// The encoding of bytes that have no byte-order mark, or an empty string if it is unclear.
std::string guess_encoding(std::string_view bytes);

// Whether the first bytes of a file are too full of control characters to be text.
bool is_binary(std::string_view bytes);

// A few bytes as UTF-8, or nothing if ICU lacks the encoding.
std::optional<std::string> decode_short(std::string_view bytes, const std::string& encoding);

// With U+FFFD for each broken byte.
std::string valid_utf8(std::string_view bytes);

}  // namespace sentio::tables
