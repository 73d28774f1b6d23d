#include "data_util/table/read/zipped_xml.h"

#include "data_util/table/limits.h"

namespace sentio::tables {
namespace {

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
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

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char* const* pair = attributes; *pair; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

// An exception must not pass through the C parser, so it waits until that has returned.
template <typename Action>
void XmlPart::guarded(void* self, const Action& action) {
  auto& part = *static_cast<XmlPart*>(self);
  if (part.failure_) return;
  part.bytes_since_event_ = 0;
  try {
    action(part);
  } catch (...) {
    part.failure_ = std::current_exception();
    XML_StopParser(part.parser_.get(), XML_FALSE);
  }
}

XmlPart::XmlPart(const Archive& archive, const std::string& part, XmlEvents events)
    : archive_(archive), events_(std::move(events)) {
  zip_stat_t sizes{};
  file_.reset(zip_fopen(archive.zip_.get(), part.c_str(), ZIP_FL_NOCASE));
  if (!file_ || zip_stat(archive.zip_.get(), part.c_str(), ZIP_FL_NOCASE, &sizes) != 0) {
    archive.fail_as_damaged(part + " cannot be opened");
  }
  if (unzips_too_large(sizes.comp_size, sizes.size)) {
    archive.source().fail("it unzips to {} MiB, which is past the limit; save it as CSV", sizes.size / kMebibyte);
  }
  bytes_left_ = sizes.size;
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlPart& xml) {
      if (++xml.depth_ > kMaxNesting) xml.archive_.fail_as_damaged("its XML is nested too deeply");
      xml.events_.open({without_prefix(name), attributes});
    });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    guarded(self, [&](XmlPart& xml) {
      --xml.depth_;
      xml.events_.close(without_prefix(name));
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
    guarded(self, [&](XmlPart& xml) { xml.events_.text({text, static_cast<size_t>(size)}); });
  });
}

bool XmlPart::parse_more() {
  constexpr int kPieceBytes = 16 << 10;
  if (ended_) return false;
  void* piece = XML_GetBuffer(parser_.get(), kPieceBytes);
  const int64_t size = piece ? zip_fread(file_.get(), piece, kPieceBytes) : -1;
  bytes_left_ -= size;
  bytes_since_event_ += size;
  if (size < 0 || bytes_left_ < 0) archive_.fail_as_damaged("it does not unzip as it should");
  if (bytes_since_event_ > kMaxRowBytes) archive_.fail_as_damaged("an XML tag does not end");
  ended_ = size == 0;
  const auto status = XML_ParseBuffer(parser_.get(), size, static_cast<int>(ended_));
  if (failure_) std::rethrow_exception(failure_);
  if (status != XML_STATUS_OK) archive_.fail_as_damaged(XML_ErrorString(XML_GetErrorCode(parser_.get())));
  return true;
}

void XmlPart::parse_all() {
  while (parse_more()) {
  }
}

}  // namespace sentio::tables
