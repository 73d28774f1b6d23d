#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <expat.h>
#include <zip.h>

#include "data_util/table/read/source.h"

namespace sentio::tables {

class Archive {
 public:
  explicit Archive(Source source);

  const Source& source() const { return source_; }
  bool has(const std::string& part) const;
  [[noreturn]] void fail_as_damaged(std::string_view cause) const;

 private:
  friend class XmlPart;

  Source source_;
  std::shared_ptr<zip_t> zip_;
};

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

// One XML file of an archive, unzipped and parsed a piece at a time.
class XmlPart {
 public:
  XmlPart(const Archive& archive, const std::string& part, XmlEvents events);
  XmlPart(const XmlPart&) = delete;
  XmlPart& operator=(const XmlPart&) = delete;
  ~XmlPart() = default;

  // Returns false once all of it has been parsed.
  bool parse_more();
  void parse_all();

 private:
  template <typename Action>
  static void guarded(void* self, const Action& action);

  Archive archive_;
  XmlEvents events_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_{nullptr, zip_fclose};
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  int64_t bytes_left_ = 0;
  size_t bytes_since_event_ = 0;
  size_t depth_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace sentio::tables
