#include "data_util/table/read/xml.h"

#include "data_util/table/limits.h"

namespace sentio::tables {
namespace {

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  for (const char* const* pair = attributes; *pair; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return {};
}

// An exception must not pass through the C parser, so it waits until that has returned.
template <typename Action>
void XmlParser::guarded(void* self, const Action& action) {
  auto& xml = *static_cast<XmlParser*>(self);
  if (xml.failure_) return;
  xml.bytes_since_event_ = 0;
  try {
    action(xml);
  } catch (...) {
    xml.failure_ = std::current_exception();
    XML_StopParser(xml.parser_.get(), XML_FALSE);
  }
}

XmlParser::XmlParser(XmlEvents events, Fail fail, const char* encoding)
    : events_(std::move(events)), fail_(std::move(fail)), parser_(XML_ParserCreate(encoding), XML_ParserFree) {
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, const char** attributes) {
    guarded(self, [&](XmlParser& xml) {
      ++xml.depth_;
      if (xml.depth_ > kMaxNesting) xml.fail_("its XML is nested too deeply");
      xml.events_.open({without_prefix(name), attributes});
    });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    guarded(self, [&](XmlParser& xml) {
      --xml.depth_;
      xml.events_.close(without_prefix(name));
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
    guarded(self, [&](XmlParser& xml) { xml.events_.text({text, static_cast<size_t>(size)}); });
  });
}

void XmlParser::feed(std::string_view bytes) {
  bytes_since_event_ += bytes.size();
  if (bytes_since_event_ > kMaxRowBytes) fail_("an XML tag does not end");
  const auto status = XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.empty() ? 1 : 0);
  if (failure_) std::rethrow_exception(failure_);
  if (status != XML_STATUS_OK) fail_(XML_ErrorString(XML_GetErrorCode(parser_.get())));
}

}  // namespace sentio::tables
