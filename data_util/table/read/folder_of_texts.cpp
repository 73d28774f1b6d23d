#include <algorithm>

#include "data_util/table/limits.h"
#include "data_util/table/read/encoding.h"
#include "data_util/table/read/folder_files.h"
#include "data_util/table/read/image.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

bool is_unicode(std::string_view bytes) {
  return is_mostly_utf8(bytes) || !marked_encoding(bytes).empty();
}

std::string_view folder_name(std::string_view file) {
  return file.substr(0, file.find('/'));
}

// "unsup" is where IMDb's reviews with no rating are.
bool is_unlabelled(std::string_view file) {
  const auto name = lower_case(folder_name(file));
  return name == "unsup" || name == "unsupervised" || name == "unlabeled" || name == "unlabelled" || name == "未标注";
}

class TextFolderReader : public FixedColumns {
 public:
  TextFolderReader(Source folder, std::vector<std::string> files, std::string encoding)
      : FixedColumns({"file", "text", "label"}),
        folder_(std::move(folder)),
        files_(std::move(files)),
        given_encoding_(std::move(encoding)) {
    if (subfolder_of(files_[0]).empty()) {
      columns_.pop_back();
      return;
    }
    const auto unlabelled = std::ranges::find_if(files_, is_unlabelled);
    if (unlabelled != files_.end()) folder_.note("the files in {} have no label", folder_name(*unlabelled));
  }

  bool next(Row& row) override {
    if (next_file_ == files_.size()) return false;
    const auto& name = files_[next_file_];
    const Source file = folder_.member(name);
    const auto text = text_of(file);
    file.check_cell(1, text.size());
    ++next_file_;
    row.line = static_cast<int64_t>(next_file_);
    row.cells = {{valid_utf8(name)}, {std::string(trim(text))}};
    if (columns_.size() > 2) row.cells.push_back({is_unlabelled(name) ? "" : valid_utf8(folder_name(name))});
    return true;
  }

 private:
  std::string text_of(const Source& file) {
    if (is_image(file.head())) return text_of_image(file);
    if (starts_as_table(file.head())) file.fail("it is a table in a folder of texts; move it away");
    if (given_encoding_.empty() && is_binary(file.head())) file.fail("it is neither text nor an image; move it away");
    if (!given_encoding_.empty() || is_unicode(file.head())) {
      return TextStream(file, given_encoding_).read_all(kMaxCellBytes);
    }
    if (!guessed_encoding_) guessed_encoding_ = guess_shared_encoding();
    return TextStream(file, *guessed_encoding_).read_all(kMaxCellBytes);
  }

  // One review is too short to tell its encoding by, so the guess is made from many files joined together.
  std::string guess_shared_encoding() const {
    constexpr size_t kMostFiles = 200;
    std::string sample;
    for (size_t i = next_file_; i < std::min(files_.size(), next_file_ + kMostFiles); ++i) {
      const Source file = folder_.member(files_[i]);
      if (is_unicode(file.head()) || is_image(file.head())) continue;
      sample += file.head();
      sample += '\n';
    }
    auto guess = guess_encoding(sample);
    if (!guess.empty()) note_encoding(folder_, guess, sample);
    return guess;
  }

  Source folder_;
  std::vector<std::string> files_;
  std::string given_encoding_;
  std::optional<std::string> guessed_encoding_;
  size_t next_file_ = 0;
};

}  // namespace

Table open_folder_of_texts(const Source& folder, std::vector<std::string> files, const InputConfig& config) {
  return std::make_unique<TextFolderReader>(folder, std::move(files), config.encoding);
}

}  // namespace sentio::tables
