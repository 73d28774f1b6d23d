#pragma once

#include <cstdio>
#include <memory>
#include <string_view>

#include "data_util/table/read/source.h"

namespace sentio::tables {

inline bool is_gzip(std::string_view head) {
  return head.starts_with("\x1F\x8B");
}

// Unpacks into a temporary file, since most formats are read twice. Throws InputError past `most` bytes.
std::shared_ptr<std::FILE> gunzip(Source packed, size_t most);

}  // namespace sentio::tables
