#pragma once

#include <string_view>

namespace sentio::tables {

// What makes a photo upright: first a mirroring from left to right, and then a rotation.
struct Orientation {
  bool is_mirrored = false;
  int quarter_turns = 0;  // clockwise
};

// From the EXIF data of a JPEG, PNG or WebP file.
Orientation exif_orientation(std::string_view file);

}  // namespace sentio::tables
