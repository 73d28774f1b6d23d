#include "data_util/table/read/zipped_xml.h"

#include <algorithm>
#include <cstring>

#include "data_util/table/limits.h"

namespace sentio::tables {
namespace {

// The rest of `xml` from a tag such as <name> or <x:name>, or an empty view. No text can hold a "<".
std::string_view find_start_tag(std::string_view xml, std::string_view name) {
  for (size_t from = 0; from < xml.size();) {
    const void* found = ::memmem(&xml[from], xml.size() - from, name.data(), name.size());
    if (!found) break;
    const size_t at = static_cast<const char*>(found) - xml.data();
    const size_t start = xml.find_last_of("<>/ ", at);
    const bool starts_name = start < at && xml[start] == '<' && (start + 1 == at || xml[at - 1] == ':');
    if (starts_name) return xml.substr(start);
    from = at + name.size();
  }
  return {};
}

}  // namespace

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

std::string_view XmlPart::unzip_more() {
  const int64_t size = zip_fread(file_.get(), piece_.data(), piece_.size());
  bytes_left_ -= size;
  if (size < 0 || bytes_left_ < 0) archive_.fail_as_damaged("it does not unzip as it should");
  ended_ = size == 0;
  return {piece_.data(), static_cast<size_t>(size)};
}

bool XmlPart::parse_more() {
  if (ended_) return false;
  parser_.feed(unzip_more());
  return true;
}

void XmlPart::parse_from(std::string_view element, std::string_view root) {
  constexpr size_t kOverlap = 256;  // for a tag that lies across two pieces
  std::string text;
  while (!ended_) {
    text.erase(0, text.size() - std::min(text.size(), kOverlap));
    text += unzip_more();
    const auto tag = find_start_tag(text, element);
    if (tag.empty()) continue;
    // The root's start tag was skipped, so make one up with the same namespace prefix.
    parser_.feed(fmt::format("{}{}>{}", tag.substr(0, tag.find(element)), root, tag));
    parse_all();
  }
}

void XmlPart::parse_all() {
  while (parse_more()) {
  }
}

}  // namespace sentio::tables
