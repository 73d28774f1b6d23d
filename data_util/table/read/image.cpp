#include "data_util/table/read/image.h"

#include <algorithm>
#include <regex>

#include <fmt/ranges.h>
#include <unicode/uchar.h>

#include "data_util/table/read/formats.h"
#include "data_util/text/words.h"

namespace sentio::tables {
namespace {

using namespace std::string_view_literals;

std::u32string letters_of(std::string_view text) {
  std::u32string letters;
  for (size_t at = 0; at < text.size();) letters += next_letter(text, at);
  return letters;
}

int64_t count_letters(std::string_view text) {
  return std::ranges::count_if(letters_of(text), [](char32_t letter) { return u_isalpha(letter) != 0; });
}

bool is_status_bar_or_date(const ImageLine& line, bool is_first) {
  static const std::regex clock(R"(\d:\d\d)");
  static const std::regex date(R"(\d{4} ?(-|/|\.|年) ?\d\d? ?(-|/|\.|月) ?\d)");
  const bool has_gap = line.text.contains("    ");
  if (count_letters(line.text) > (has_gap ? 12 : 4)) return false;
  return (is_first && std::regex_search(line.text, clock)) || std::regex_search(line.text, date);
}

// Which lines belong to the phone or the app: the time, dates, and short lines that are fainter than the review (names,
// stars) or read with low confidence (icons).
std::vector<bool> find_ui_lines(const std::vector<ImageLine>& lines) {
  constexpr size_t kLongestLabel = 30;  // bytes
  std::vector<bool> is_ui;
  const ImageLine* main = nullptr;
  const auto weight = [](const ImageLine& line) { return line.confidence * static_cast<float>(line.text.size()); };
  for (const auto& line : lines) {
    const bool is_first = is_ui.empty();
    is_ui.push_back(lines.size() > 1 && is_status_bar_or_date(line, is_first));
    if (is_ui.back()) continue;
    if (main == nullptr || weight(line) * line.contrast > weight(*main) * main->contrast) main = &line;
  }
  for (size_t i = 0; main != nullptr && i < lines.size(); ++i) {
    const auto& [text, confidence, contrast] = lines[i];
    const bool is_faint_or_unsure = confidence < 40 || contrast < 0.8 * main->contrast;
    if (&lines[i] != main && text.size() <= kLongestLabel && is_faint_or_unsure) is_ui[i] = true;
  }
  return is_ui;
}

class ImageReader : public FixedColumns {
 public:
  explicit ImageReader(const Source& source) : FixedColumns({"text"}), text_(text_of_image(source)) {}

  bool next(Row& row) override {
    row.line = 1;
    row.cells = {Cell{text_}};
    text_.clear();  // an image is one row
    return !row.cells[0].text.empty();
  }

 private:
  std::string text_;
};

}  // namespace

bool is_wide(char32_t letter) {
  const int width = u_getIntPropertyValue(static_cast<UChar32>(letter), UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH;
}

bool is_image(std::string_view head) {
  const auto has = [&](size_t at, std::string_view bytes) {
    return head.size() > at && head.substr(at).starts_with(bytes);
  };
  return has(0, "\x89PNG\r\n") || has(0, "\xFF\xD8\xFF") || (has(0, "RIFF") && has(8, "WEBP")) ||
         (has(0, "BM") && has(15, "\0\0\0"sv)) || has(0, "II*\0"sv) || has(0, "MM\0*"sv);
}

ImageText join_lines(const std::vector<ImageLine>& lines) {
  ImageText joined;
  const auto is_ui = find_ui_lines(lines);
  char32_t last = 0;
  for (const auto& line : lines) {
    if (is_ui[&line - lines.data()]) {
      joined.left_out.push_back(line.text);
      continue;
    }
    bool after_gap = last != '-' || joined.text.ends_with(" -");  // a line may wrap at the hyphen of "well-known"
    for (const char32_t letter : letters_of(line.text)) {
      if (u_isUWhiteSpace(static_cast<UChar32>(letter)) != 0) {
        after_gap = true;
        continue;
      }
      if (after_gap && last != 0 && !is_wide(last) && !is_wide(letter)) joined.text += ' ';
      joined.text += to_utf8(letter);
      after_gap = false;
      last = letter;
    }
  }
  return joined;
}

ImageText read_image(const Source& source) {
  if (!is_image(source.head())) source.fail("it is not an image; use a PNG, JPEG, WebP, BMP or TIFF file");
  auto found = join_lines(recognise_lines(source));
  if (count_letters(found.text) == 0) {
    source.fail("no Chinese or English text was found in the image; crop it to the review, or use a sharper one");
  }
  return found;
}

std::string text_of_image(const Source& source) {
  auto [text, left_out] = read_image(source);
  if (!left_out.empty()) source.note("left out, as no part of a review: {}", fmt::join(left_out, " | "));
  return text;
}

Table open_image(const Source& source) {
  return std::make_unique<ImageReader>(source);
}

}  // namespace sentio::tables
