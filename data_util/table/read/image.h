#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/read/source.h"

// Screenshots of reviews.
namespace sentio::tables {

// Whether a file starts as a PNG, JPEG, WebP, BMP or TIFF does.
bool is_image(std::string_view head);

struct ImageLine {
  std::string text;
  float confidence = 100;  // in percent
  float contrast = 1;      // of the text against its background, up to 1
};

// Chinese characters and their punctuation, which are typed with no spaces.
bool is_wide(char32_t letter);

// The lines of Chinese or English in an image, from the top. Throws InputError.
std::vector<ImageLine> recognise_lines(const Source& image);

struct ImageText {
  std::string text;                   // as it would be typed: with no line wraps, and no spaces inside Chinese
  std::vector<std::string> left_out;  // lines that belong to the phone or the app, such as the time
};

ImageText join_lines(const std::vector<ImageLine>& lines);

// Throws InputError for a file that is no image, is too large, or has no text.
ImageText read_image(const Source& source);

// Its text, for a row of a table. What was left out is logged.
std::string text_of_image(const Source& source);

}  // namespace sentio::tables
