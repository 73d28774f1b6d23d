#include "data_util/table/read/source.h"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "data_util/table/limits.h"
#include "data_util/table/read/gzip.h"
#include "data_util/table/temporary_file.h"

namespace sentio::tables {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

[[noreturn]] void fail_to_read(const std::string& name) {
  throw InputError("cannot read {}: {}", name, std::generic_category().message(errno));
}

}  // namespace

Source::Source(const Path& path) : path_(path), name_(path == "-" ? "standard input" : path.string()) {
  std::FILE* file = path == "-" ? ::fdopen(::dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe");
  if (!file) fail_to_read(name_);
  file_.reset(file, std::fclose);
  struct stat status{};
  if (::fstat(::fileno(file), &status) != 0) fail_to_read(name_);
  is_folder_ = S_ISDIR(status.st_mode);
  is_rereadable_ = is_folder_ || (S_ISREG(status.st_mode) && std::ftell(file) == 0);
  if (!is_folder_) read_head(kMaxUnzippedBytes);
}

Source::Source(const std::string& name, std::string_view bytes, Notes& notes)
    : path_(name), name_(name), is_rereadable_(true), notes_(&notes) {
  TemporaryFile copy;
  copy.write(bytes);
  file_ = copy.rewind();
  read_head(kMaxUnzippedUploadBytes);
}

void Source::read_head(size_t most_unpacked) {
  head_ = read_chunk(0);
  if (!is_gzip(head_)) return;
  file_ = gunzip(*this, most_unpacked);
  is_rereadable_ = true;
  head_ = read_chunk(0);
}

Source Source::member(const std::string& name) const {
  Source file(path_ / name);
  file.is_quiet_ = is_quiet_;
  file.keeps_texts_with_no_target = keeps_texts_with_no_target;
  return file;
}

std::string Source::read_whole(size_t most) const {
  std::string whole;
  for (auto bytes = head_; !bytes.empty(); bytes = read(whole.size())) {
    whole += bytes;
    if (whole.size() > most) fail("it is over the limit of {} MiB", most / kMebibyte);
  }
  return whole;
}

std::string Source::read(size_t offset) const {
  if (offset < head_.size()) return head_.substr(offset);
  const bool head_is_all = !file_ || head_.size() != kChunkBytes;
  if (head_is_all) return "";
  return read_chunk(offset);
}

std::string Source::read_chunk(size_t offset) const {
  std::string bytes(kChunkBytes, '\0');
  ssize_t size = 0;
  if (is_rereadable_) {
    size = ::pread(::fileno(file_.get()), bytes.data(), bytes.size(), offset);
  } else {
    size = static_cast<ssize_t>(std::fread(bytes.data(), 1, bytes.size(), file_.get()));
  }
  if (size < 0 || std::ferror(file_.get()) != 0) fail_to_read(name_);
  bytes.resize(size);
  return bytes;
}

void Source::make_rereadable() {
  if (is_rereadable_) return;
  TemporaryFile copy;
  for (auto bytes = head_; !bytes.empty(); bytes = read(head_.size())) copy.write(bytes);
  file_ = copy.rewind();
  is_rereadable_ = true;
}

std::string Source::rereadable_path() {
  make_rereadable();
  return path_of(file_.get());
}

Source Source::quiet() const {
  Source copy = *this;
  copy.is_quiet_ = true;
  return copy;
}

Source Source::preview(std::string_view bytes) const {
  Source copy = quiet();
  copy.file_ = nullptr;
  copy.head_ = bytes;
  return copy;
}

void Source::check_cell(int64_t line, size_t bytes) const {
  if (bytes <= kMaxCellBytes) return;
  fail_at(line, "a cell is over the limit of {} MiB; shorten or split it", kMaxCellBytes / kMebibyte);
}

void Source::check_row(int64_t line, size_t columns, size_t bytes) const {
  if (columns > kMaxColumns) fail_at(line, "it is over the limit of {} columns; export fewer", kMaxColumns);
  if (bytes > kMaxRowBytes) fail_at(line, "a row is over the limit of {} MiB; shorten it", kMaxRowBytes / kMebibyte);
}

void Source::check(const Row& row) const {
  size_t bytes = 0;
  for (const auto& cell : row.cells) {
    check_cell(row.line, cell.text.size());
    bytes += cell.text.size();
  }
  check_row(row.line, row.cells.size(), bytes);
}

void Source::log(bool is_warning, std::string_view message) const {
  if (is_quiet_) return;
  if (notes_) {
    notes_->emplace_back(message);
  } else {
    spdlog::log(is_warning ? spdlog::level::warn : spdlog::level::info, "{}: {}", name_, message);
  }
}

void Tally::add(int64_t line) {
  ++count_;
  if (shows_more_lines() && (lines_.empty() || lines_.back() != line)) lines_.push_back(line);
}

void Tally::report(const Source& source) {
  if (count_ == 0) return;
  const bool has_more = !shows_more_lines() && count_ > std::ssize(lines_);
  source.warn("{}: {}, at line{} {}{}", what_, count_, lines_.size() > 1 ? "s" : "", fmt::join(lines_, ", "),
              has_more ? ", ..." : "");
  lines_.clear();
  count_ = 0;
}

}  // namespace sentio::tables
