#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data_util/table/table.h"
#include "getConfig/input_error.h"

namespace sentio::tables {

// The bytes of a file or a pipe, unpacked if it is gzip. Every message about them goes through here, to get the
// file's name. Copies share the open file.
class Source {
 public:
  using Notes = std::vector<std::string>;

  explicit Source(const Path& path);

  // An upload. Its messages go to `notes` instead of the log.
  Source(const std::string& name, std::string_view bytes, Notes& notes);

  const Path& path() const { return path_; }
  const std::string& name() const { return name_; }
  bool is_folder() const { return is_folder_; }

  // A file of this folder. It is quiet if the folder is.
  Source member(const std::string& name) const;

  // The first bytes, which can be looked at without using them up.
  std::string_view head() const { return head_; }

  // The bytes from `offset` on, as many as are convenient, and none at the end. A pipe must be read in order.
  std::string read(size_t offset) const;

  // A pipe becomes rereadable by being copied to a temporary file, before any of it is read.
  bool is_rereadable() const { return is_rereadable_; }
  void make_rereadable();

  // For formats that must be in memory whole. Throws past `most` bytes.
  std::string read_whole(size_t most) const;

  // For a library that must open the file itself.
  std::string rereadable_path();

  // A copy that logs nothing, for a first pass.
  Source quiet() const;

  // A quiet copy that holds only these bytes.
  Source preview(std::string_view bytes) const;

  template <typename... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) const {
    log(false, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    log(true, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}: {}", name_, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  [[noreturn]] void fail_at(int64_t line, fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}, line {}: {}", name_, line, fmt::format(format, std::forward<Args>(args)...));
  }

  // These throw if a limit is passed.
  void check_cell(int64_t line, size_t bytes) const;
  void check_row(int64_t line, size_t columns, size_t bytes) const;
  void check(const Row& row) const;

  // For a format that has a row for each target: whether a text with none gets a row too.
  bool keeps_texts_with_no_target = false;

 private:
  void read_head(size_t most_unpacked);
  std::string read_chunk(size_t offset) const;
  void log(bool is_warning, std::string_view message) const;

  Path path_;
  std::string name_;
  std::shared_ptr<std::FILE> file_;
  std::string head_;
  bool is_folder_ = false;
  bool is_rereadable_ = false;
  bool is_quiet_ = false;
  Notes* notes_ = nullptr;
};

// Collects the lines that have one kind of problem, to log a single warning for all of them.
class Tally {
 public:
  static constexpr size_t kLinesShown = 5;

  explicit Tally(std::string what) : what_(std::move(what)) {}

  void add(int64_t line);
  bool shows_more_lines() const { return lines_.size() < kLinesShown; }

  // Logs what was added since the last call, if anything.
  void report(const Source& source);

 private:
  std::string what_;
  std::vector<int64_t> lines_;
  int64_t count_ = 0;
};

}  // namespace sentio::tables
