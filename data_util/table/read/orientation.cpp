#include "data_util/table/read/orientation.h"

#include <array>
#include <memory>
#include <string>

#include <libexif/exif-data.h>

namespace sentio::tables {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExifHeader = "Exif\0\0"sv;

// By the tag's value, from 1.
constexpr auto kOrientations = std::to_array<Orientation>(
    {{false, 0}, {true, 0}, {false, 2}, {true, 2}, {true, 3}, {false, 1}, {true, 1}, {false, 3}});

// libexif looks only into JPEG, so it is given the chunk of a PNG or WebP file under JPEG's header.
std::string exif_chunk(std::string_view file) {
  constexpr size_t kMostBytes = 64 << 10;
  const bool is_png = file.starts_with("\x89PNG");
  const std::string_view name = is_png ? "eXIf" : "EXIF";
  const size_t start = is_png ? 4 : 8;  // WebP has the size after the name
  for (size_t at = file.find(name); at < file.size() && at + start < file.size(); at = file.find(name, at + 1)) {
    auto data = file.substr(at + start, kMostBytes);
    if (data.starts_with(kExifHeader)) data.remove_prefix(kExifHeader.size());
    if (data.starts_with("II*\0"sv) || data.starts_with("MM\0*"sv)) return std::string(kExifHeader).append(data);
  }
  return "";
}

Orientation orientation_in(std::string_view bytes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()), exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return {};
  const size_t value = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return value >= 1 && value <= kOrientations.size() ? kOrientations[value - 1] : Orientation{};
}

}  // namespace

Orientation exif_orientation(std::string_view file) {
  if (file.starts_with("\xFF\xD8")) return orientation_in(file);
  if (file.starts_with("\x89PNG") || file.starts_with("RIFF")) return orientation_in(exif_chunk(file));
  return {};
}

}  // namespace sentio::tables
