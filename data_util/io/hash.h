#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace sentio {

// Stored in models, so it must never change.
uint64_t hash_bytes(std::string_view bytes);

// Finds repeated reviews without keeping them. Space around the text does not count.
uint64_t hash_text(std::string_view text);

// Of a file's content, or of the names and contents under a folder.
uint64_t hash_path(const std::filesystem::path& path);

}  // namespace sentio
