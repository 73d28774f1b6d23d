#include <algorithm>
#include <cstring>
#include <map>

#include "data_util/table/read/encoding.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/image.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

struct Listing {
  Names files;
  Names folders;
};

// In the order of a file manager, with 9 before 10, and without what it hides.
Listing list(const Path& folder) {
  Listing listing;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    auto name = entry.path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini") continue;
    if (entry.is_other()) throw InputError("{} is a pipe or a device; move it away", entry.path().string());
    (entry.is_directory() ? listing.folders : listing.files).push_back(std::move(name));
  }
  if (error) throw InputError("cannot read {}: {}", folder.string(), error.message());
  for (auto* names : {&listing.files, &listing.folders}) {
    std::ranges::sort(*names, [](const auto& a, const auto& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
  }
  return listing;
}

bool is_unicode(std::string_view bytes) {
  return is_mostly_utf8(bytes) || !marked_encoding(bytes).empty();
}

class FolderReader : public FixedColumns {
 public:
  FolderReader(Source folder, std::string encoding)
      : FixedColumns({"file", "text", "label"}), folder_(std::move(folder)), given_encoding_(std::move(encoding)) {
    const auto top = list(folder_.path());
    for (const auto& label : top.folders) {
      const auto inside = list(folder_.path() / label);
      if (!inside.folders.empty()) {
        folder_.fail("{} holds folders, not only texts; name the folder that has one folder for each label", label);
      }
      for (const auto& name : inside.files) files_.push_back(fmt::format("{}/{}", label, name));
    }
    if (files_.empty()) {
      files_ = top.files;
      columns_.pop_back();
    } else if (!top.files.empty()) {
      folder_.warn("files outside the labels' folders, skipped: {}, such as {}", top.files.size(), top.files[0]);
    }
    if (files_.empty()) folder_.fail("the folder holds no files");
  }

  bool next(Row& row) override {
    if (given_ == files_.size()) return false;
    const auto& name = files_[given_++];
    const Source file(folder_.path() / name);
    const auto text = text_of(file);
    file.check_cell(1, text.size());
    row = {{{valid_utf8(name)}, {std::string(trim(text))}, {valid_utf8(name.substr(0, name.find('/')))}},
           static_cast<int64_t>(given_)};
    row.cells.resize(columns_.size());
    return true;
  }

 private:
  std::string text_of(const Source& file) {
    if (is_image(file.head())) return text_of_image(file);
    if (given_encoding_.empty() && is_binary(file.head())) file.fail("it is neither text nor an image; move it away");
    return TextStream(file, encoding_of(file)).read_all(kMaxCellBytes);
  }

  // One review is too short to tell its encoding by, so the files that are not Unicode vote.
  std::string encoding_of(const Source& file) {
    if (!given_encoding_.empty() || is_unicode(file.head())) return given_encoding_;
    if (voted_encoding_) return *voted_encoding_;
    std::map<std::string, size_t> votes{{"", 0}};
    for (size_t i = given_ - 1; i < std::min(files_.size(), given_ + 200); ++i) {
      const Source voter(folder_.path() / files_[i]);
      const auto guess = is_unicode(voter.head()) || is_image(voter.head()) ? "" : guess_encoding(voter.head());
      if (!guess.empty()) votes[guess] += voter.head().size();
    }
    voted_encoding_ = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    if (!voted_encoding_->empty()) folder_.note("read as {}; set --encoding if that is wrong", *voted_encoding_);
    return *voted_encoding_;
  }

  Source folder_;
  std::string given_encoding_;
  std::optional<std::string> voted_encoding_;
  Names files_;  // from the folder
  size_t given_ = 0;
};

}  // namespace

Table open_folder(const Source& source, const InputConfig& config) {
  return std::make_unique<FolderReader>(source, config.encoding);
}

}  // namespace sentio::tables
