#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string_view>

#include <expat.h>

namespace sentio::tables {

// Names come without their namespace prefix.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  // An attribute's value, or an empty view.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlEvents {
  std::function<void(const XmlTag&)> open;
  std::function<void(std::string_view name)> close = [](std::string_view) {};
  std::function<void(std::string_view text)> text = [](std::string_view) {};
};

// Parses XML a piece at a time.
class XmlParser {
 public:
  using Fail = std::function<void(std::string_view cause)>;  // it must throw

  // An `encoding` overrides the one that the document declares.
  XmlParser(XmlEvents events, Fail fail, const char* encoding = nullptr);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  ~XmlParser() = default;

  // No bytes mean the end.
  void feed(std::string_view bytes);

  int64_t line() const { return static_cast<int64_t>(XML_GetCurrentLineNumber(parser_.get())); }

 private:
  template <typename Action>
  static void guarded(void* self, const Action& action);

  XmlEvents events_;
  Fail fail_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  size_t bytes_since_event_ = 0;
  size_t depth_ = 0;
  std::exception_ptr failure_;
};

}  // namespace sentio::tables
