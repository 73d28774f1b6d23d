#include "data_util/table/read/zipped_xml.h"

#include <array>

#include "data_util/table/limits.h"

namespace sentio::tables {

Archive::Archive(Source source) : source_(std::move(source)) {
  zip_t* zip = zip_open(source_.rereadable_path().c_str(), ZIP_RDONLY, nullptr);
  if (!zip) fail_as_damaged("its zip archive is cut short or broken");
  zip_.reset(zip, zip_discard);
}

bool Archive::has(const std::string& part) const {
  return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Archive::fail_as_damaged(std::string_view cause) const {
  source_.fail("the workbook is damaged ({}); save or download it again", cause);
}

XmlPart::XmlPart(const Archive& archive, const std::string& part, XmlEvents events)
    : archive_(archive), parser_(std::move(events), [this](auto cause) { archive_.fail_as_damaged(cause); }) {
  zip_stat_t sizes{};
  file_.reset(zip_fopen(archive.zip_.get(), part.c_str(), ZIP_FL_NOCASE));
  if (!file_ || zip_stat(archive.zip_.get(), part.c_str(), ZIP_FL_NOCASE, &sizes) != 0) {
    archive.fail_as_damaged(part + " cannot be opened");
  }
  if (unzips_too_large(sizes.comp_size, sizes.size)) {
    archive.source().fail("it unzips to {} MiB, which is past the limit; save it as CSV", sizes.size / kMebibyte);
  }
  bytes_left_ = sizes.size;
}

bool XmlPart::parse_more() {
  if (ended_) return false;
  std::array<char, size_t{16} << 10> piece;
  const int64_t size = zip_fread(file_.get(), piece.data(), piece.size());
  bytes_left_ -= size;
  if (size < 0 || bytes_left_ < 0) archive_.fail_as_damaged("it does not unzip as it should");
  ended_ = size == 0;
  parser_.feed({piece.data(), static_cast<size_t>(size)});
  return true;
}

void XmlPart::parse_all() {
  while (parse_more()) {
  }
}

}  // namespace sentio::tables
