#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <zip.h>

#include "data_util/table/read/source.h"
#include "data_util/table/read/xml.h"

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

// One XML file of an archive, unzipped and parsed a piece at a time.
class XmlPart {
 public:
  XmlPart(const Archive& archive, const std::string& part, XmlEvents events);

  // Returns false once all of it has been parsed.
  bool parse_more();
  void parse_all();

  // Parses from the first `element` on, which is a child of `root`. What is before it is only searched, which is far
  // quicker.
  void parse_from(std::string_view element, std::string_view root);

 private:
  std::string_view unzip_more();

  Archive archive_;
  XmlParser parser_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_{nullptr, zip_fclose};
  std::string piece_ = std::string(size_t{16} << 10, '\0');
  int64_t bytes_left_ = 0;
  bool ended_ = false;
};

}  // namespace sentio::tables
