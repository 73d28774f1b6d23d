#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include <allheaders.h>
#include <omp.h>
#include <tesseract/baseapi.h>
#include <tesseract/ocrclass.h>

#include "data_util/table/limits.h"
#include "data_util/table/read/image.h"
#include "data_util/table/read/orientation.h"
#include "data_util/text/words.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr int kMostMilliseconds = 20'000;

struct DestroyPicture {
  void operator()(Pix* picture) const { pixDestroy(&picture); }
};
using Picture = std::unique_ptr<Pix, DestroyPicture>;

// Leptonica applies the EXIF orientation only to TIFF files.
Picture upright(Picture picture, Orientation orientation) {
  if (orientation.is_mirrored) pixFlipLR(picture.get(), picture.get());
  if (orientation.quarter_turns != 0) picture.reset(pixRotateOrth(picture.get(), orientation.quarter_turns));
  return picture;
}

// The size comes from the header, before any pixel is unpacked.
Picture decode(const Source& image) {
  const std::string file = image.read_whole(kMaxImageBytes);
  const auto* bytes = reinterpret_cast<const l_uint8*>(file.data());
  setMsgSeverity(L_SEVERITY_NONE);
  int format = 0;
  int width = 0;
  int height = 0;
  const bool has_header =
      pixReadHeaderMem(bytes, file.size(), &format, &width, &height, nullptr, nullptr, nullptr) == 0;
  if (int64_t{width} * height > kMaxImagePixels || std::max(width, height) > kMaxImageSide) {
    image.fail("the image has {} × {} pixels, over the limit of {} million or {} on a side; crop it to the review",
               width, height, kMaxImagePixels / 1'000'000, kMaxImageSide);
  }
  size_t next_page = 0;
  Picture picture;
  if (has_header && L_FORMAT_IS_TIFF(format)) {
    picture.reset(pixReadMemFromMultipageTiff(bytes, file.size(), &next_page));
  } else if (has_header) {
    picture.reset(pixReadMem(bytes, file.size()));
  }
  if (!picture) image.fail("the image is damaged; save it again");
  if (next_page != 0) image.fail("the image has several pages; save each as a file of its own");
  return upright(std::move(picture), exif_orientation(file));
}

float grey_at_rank(const Picture& grey, float rank) {
  float value = 0;
  pixGetRankValueMasked(grey.get(), nullptr, 0, 0, 1, rank, &value, nullptr);
  return value;
}

// Dark text on a light background, which Tesseract was trained on.
Picture in_grey(const Picture& picture) {
  const Picture plain(pixRemoveColormap(picture.get(), REMOVE_CMAP_BASED_ON_SRC));
  const Picture opaque(pixRemoveAlpha(plain.get()));
  Picture grey(pixConvertTo8(opaque.get(), 0));
  if (grey_at_rank(grey, 0.5F) < 128) pixInvert(grey.get(), grey.get());
  return grey;
}

// Tesseract starts four threads for each small matrix product, which on few cores is several times slower than one.
class SingleThreadScope {
 public:
  SingleThreadScope() { omp_set_max_active_levels(0); }
  SingleThreadScope(const SingleThreadScope&) = delete;
  SingleThreadScope& operator=(const SingleThreadScope&) = delete;
  ~SingleThreadScope() { omp_set_max_active_levels(before_); }

 private:
  int before_ = omp_get_max_active_levels();
};

struct Rectangle {
  int x, y, w, h;
};

struct PlacedLine : ImageLine {
  Rectangle box = {};
};

// Reads one picture in one language. It loads that language only when first asked.
class Reader {
 public:
  Reader(const char* language, const Picture& picture, const Source& image, tesseract::ETEXT_DESC& deadline)
      : language_(language), picture_(picture), image_(image), deadline_(deadline) {}

  std::vector<PlacedLine> all_lines() {
    engine().SetPageSegMode(tesseract::PSM_SINGLE_BLOCK);
    return recognise();
  }

  // Empty and with no confidence, if it finds nothing there.
  ImageLine reread(const Rectangle& line) {
    const int margin = line.h / 4;
    const int left = std::max(0, line.x - margin);
    const int top = std::max(0, line.y - margin);
    engine().SetPageSegMode(tesseract::PSM_SINGLE_LINE);
    engine().SetRectangle(left, top, std::min(line.w + 2 * margin, pixGetWidth(picture_.get()) - left),
                          std::min(line.h + 2 * margin, pixGetHeight(picture_.get()) - top));
    const auto lines = recognise();
    return lines.empty() ? ImageLine{"", 0} : ImageLine(lines.front());
  }

 private:
  tesseract::TessBaseAPI& engine() {
    if (engine_) return *engine_;
    engine_.emplace();
    engine_->SetVariable("debug_file", "/dev/null");
    const char* folder = std::getenv("TESSDATA_PREFIX");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    const int status = engine_->Init(folder ? folder : SENTIO_TESSDATA, language_, tesseract::OEM_LSTM_ONLY);
    if (status != 0) {
      throw std::runtime_error(
          fmt::format("Tesseract lacks {}.traineddata; set TESSDATA_PREFIX to its folder", language_));
    }
    // Otherwise a short last line of Chinese, whose strokes are many small marks, is dropped as noise.
    engine_->SetVariable("textord_noise_rejrows", "0");
    engine_->SetImage(picture_.get());
    engine_->SetSourceResolution(300);
    return *engine_;
  }

  std::vector<PlacedLine> recognise() {
    const bool failed = engine().Recognize(&deadline_) != 0;
    if (deadline_.deadline_exceeded()) {
      image_.fail("its text could not be read in {} seconds; crop it to the review", kMostMilliseconds / 1000);
    }
    std::vector<PlacedLine> lines;
    const std::unique_ptr<tesseract::ResultIterator> line(failed ? nullptr : engine().GetIterator());
    for (bool more = line != nullptr; more; more = line->Next(tesseract::RIL_TEXTLINE)) {
      const std::unique_ptr<char[]> text(line->GetUTF8Text(tesseract::RIL_TEXTLINE));  // NOLINT(*-avoid-c-arrays)
      if (!text || trim(text.get()).empty()) continue;
      lines.emplace_back(ImageLine{std::string(trim(text.get())), line->Confidence(tesseract::RIL_TEXTLINE)});
      Rectangle& box = lines.back().box;
      line->BoundingBox(tesseract::RIL_TEXTLINE, &box.x, &box.y, &box.w, &box.h);
      box.w -= box.x;
      box.h -= box.y;
    }
    return lines;
  }

  const char* language_;
  const Picture& picture_;
  const Source& image_;
  tesseract::ETEXT_DESC& deadline_;
  std::optional<tesseract::TessBaseAPI> engine_;
};

double chinese_share(std::string_view text) {
  size_t wide = 0;
  for (size_t at = 0; at < text.size();) {
    const char32_t letter = next_letter(text, at);
    if (is_wide(letter)) wide += 3;  // its bytes in UTF-8
  }
  return static_cast<double>(wide) / static_cast<double>(text.size());
}

float contrast_in(const Picture& picture, const Rectangle& place) {
  Box* box = boxCreate(place.x, place.y, place.w, place.h);
  const Picture part(pixClipRectangle(picture.get(), box, nullptr));
  boxDestroy(&box);
  return part ? (grey_at_rank(part, 0.9F) - grey_at_rank(part, 0.02F)) / 255 : 0;
}

}  // namespace

// Picks one language for each line. Tesseract's own mixing, by word, fills Chinese with stray Latin letters.
std::vector<ImageLine> recognise_lines(const Source& image) {
  constexpr float kHighConfidence = 75;
  const SingleThreadScope single_thread;
  const Picture picture = in_grey(decode(image));
  tesseract::ETEXT_DESC deadline;
  deadline.set_deadline_msecs(kMostMilliseconds);
  Reader english("eng", picture, image, deadline);
  Reader traditional("chi_tra", picture, image, deadline);

  std::vector<ImageLine> lines;
  for (auto& first : Reader("chi_sim", picture, image, deadline).all_lines()) {
    ImageLine& line = lines.emplace_back(first);
    const auto retry_with = [&](Reader& language, float margin) {
      auto other = language.reread(first.box);
      if (other.confidence > line.confidence + margin) line = std::move(other);
    };
    // The other models are overconfident on text that they cannot read, so a retry must win by a margin.
    const double share = chinese_share(first.text);
    if (share < 0.5) retry_with(english, share == 0 ? -20 : 0);
    if (share >= 0.5 && first.confidence < kHighConfidence) retry_with(traditional, 20);
    line.contrast = contrast_in(picture, first.box);
  }
  return lines;
}

}  // namespace sentio::tables
