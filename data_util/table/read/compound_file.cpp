#include "data_util/table/read/compound_file.h"

#include <algorithm>
#include <vector>

#include "data_util/table/limits.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr uint32_t kFirstSpecialIndex = 0xFFFFFFFA;  // from here on, a number means "end", "free" or "none"
constexpr size_t kHeaderBytes = 512;
constexpr size_t kEntryBytes = 128;
constexpr size_t kMiniSectorBytes = 64;

// Offsets in the header.
constexpr size_t kSectorShiftAt = 30;
constexpr size_t kDirectoryAt = 48;
constexpr size_t kMiniCutoffAt = 56;
constexpr size_t kMiniFatAt = 60;
constexpr size_t kNextDifatAt = 68;
constexpr size_t kDifatAt = 76;

// Offsets in an entry of the directory.
constexpr size_t kNameBytesAt = 64;
constexpr size_t kLeftAt = 68;
constexpr size_t kRightAt = 72;
constexpr size_t kChildAt = 76;
constexpr size_t kStartAt = 116;
constexpr size_t kSizeAt = 120;

// Sectors, and the file allocation table (FAT) that gives the one after each.
struct Sectors {
  std::string_view bytes;
  size_t sector_bytes = 0;
  std::string fat;
};

class CompoundFile {
 public:
  explicit CompoundFile(const Source& source) : source_(source), file_(source.read_whole(kMaxXlsBytes)) {
    const auto shift = number_at<uint16_t>(file_, kSectorShiftAt, source_);
    if (shift != 9 && shift != 12) fail_as_damaged_xls(source_);
    sectors_.sector_bytes = size_t{1} << shift;
    if (file_.size() <= sectors_.sector_bytes) fail_as_damaged_xls(source_);
    sectors_.bytes = std::string_view(file_).substr(sectors_.sector_bytes);
    read_fat();
    directory_ = read_chain(sectors_, uint32_at(file_, kDirectoryAt));
  }

  // Only at the top, since a document may have a workbook embedded in it.
  std::optional<std::string> read_stream(std::string_view name) const {
    std::vector<uint32_t> to_visit{uint32_at(directory_, kChildAt)};
    for (size_t visits = 0; !to_visit.empty(); ++visits) {
      if (visits > directory_.size()) fail_as_damaged_xls(source_);
      const uint32_t index = to_visit.back();
      to_visit.pop_back();
      if (index >= kFirstSpecialIndex) continue;
      const size_t entry = index * kEntryBytes;
      if (name_of(entry) == name) return content_of(entry);
      to_visit.push_back(uint32_at(directory_, entry + kLeftAt));
      to_visit.push_back(uint32_at(directory_, entry + kRightAt));
    }
    return std::nullopt;
  }

 private:
  uint32_t uint32_at(std::string_view bytes, size_t offset) const {
    return number_at<uint32_t>(bytes, offset, source_);
  }

  std::string_view sector(const Sectors& sectors, uint32_t index) const {
    if (index * sectors.sector_bytes >= sectors.bytes.size()) fail_as_damaged_xls(source_);
    return sectors.bytes.substr(index * sectors.sector_bytes, sectors.sector_bytes);
  }

  // The FAT's own sectors are listed in the header, and then in a chain whose sectors each end with the next one.
  void read_fat() {
    std::string list = file_.substr(kDifatAt, kHeaderBytes - kDifatAt);
    const size_t link_at = sectors_.sector_bytes - sizeof(uint32_t);
    for (uint32_t next = uint32_at(file_, kNextDifatAt); next < kFirstSpecialIndex;) {
      if (list.size() > file_.size()) fail_as_damaged_xls(source_);
      const auto more = sector(sectors_, next);
      list += more.substr(0, link_at);
      next = uint32_at(more, link_at);
    }
    for (size_t at = 0; at < list.size() && sectors_.fat.size() < file_.size(); at += sizeof(uint32_t)) {
      const uint32_t index = uint32_at(list, at);
      if (index >= kFirstSpecialIndex) break;
      sectors_.fat += sector(sectors_, index);
    }
  }

  std::string read_chain(const Sectors& sectors, uint32_t first, size_t most = std::string::npos) const {
    std::string bytes;
    for (uint32_t index = first; index < kFirstSpecialIndex && bytes.size() < most;) {
      bytes += sector(sectors, index);
      if (bytes.size() > sectors.bytes.size()) fail_as_damaged_xls(source_);  // the chain is a loop
      index = uint32_at(sectors.fat, index * sizeof(uint32_t));
    }
    return bytes;
  }

  // In lower case, and right only for a name in ASCII.
  std::string name_of(size_t entry) const {
    const size_t size = number_at<uint16_t>(directory_, entry + kNameBytesAt, source_);
    std::string name;
    for (size_t at = 0; at + 2 < std::min(size, kNameBytesAt); at += 2) name += directory_[entry + at];
    return lower_case(name);
  }

  // A small stream lies in the mini sectors, which together are the stream of the first entry.
  std::string content_of(size_t entry) const {
    const uint32_t start = uint32_at(directory_, entry + kStartAt);
    const uint32_t size = uint32_at(directory_, entry + kSizeAt);
    std::string bytes;
    if (size < uint32_at(file_, kMiniCutoffAt)) {
      const auto mini_stream = read_chain(sectors_, uint32_at(directory_, kStartAt));
      bytes =
          read_chain({mini_stream, kMiniSectorBytes, read_chain(sectors_, uint32_at(file_, kMiniFatAt))}, start, size);
    } else {
      bytes = read_chain(sectors_, start, size);
    }
    if (bytes.size() < size) fail_as_damaged_xls(source_);
    bytes.resize(size);
    return bytes;
  }

  Source source_;
  std::string file_;
  Sectors sectors_;
  std::string directory_;
};

}  // namespace

void fail_as_damaged_xls(const Source& source) {
  source.fail("this Office file is damaged; save it again, as xlsx");
}

std::optional<std::string> read_workbook_stream(const Source& source) {
  const CompoundFile file(source);
  auto stream = file.read_stream("workbook");
  if (!stream) stream = file.read_stream("book");
  return stream;
}

}  // namespace sentio::tables
