#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace sentio {

// A file that appears whole or not at all: it is written under a temporary name, and commit() renames it. It keeps
// the permissions of a file that it replaces. A failure throws std::system_error with the file's name.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void flush();
  void commit();

  // For a library that must open the file itself.
  const std::filesystem::path& temporary_path() const { return temporary_; }

  // Called on the finished file, under its temporary name.
  std::function<void(const std::filesystem::path&)> before_rename;

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// Renames a file or folder so that the change survives a power cut.
void rename_durably(const std::filesystem::path& from, const std::filesystem::path& to);

// The same for a file, which takes on the owner and the permissions of the one that it replaces.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

// A private folder in TMPDIR, which goes away with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path operator/(std::string_view name) const { return std::filesystem::path(path_) / name; }

 private:
  std::string path_;
};

// Keeps other processes from the same lock while it lives, and lets go however this one dies.
class FileLock {
 public:
  enum Mode : uint8_t { kWait, kTry };

  FileLock(const std::filesystem::path& path, Mode mode);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool is_held_elsewhere() const { return is_held_elsewhere_; }

 private:
  int descriptor_;
  bool is_held_elsewhere_;
};

// The bytes of a file, mapped read-only. Throws InputError if it cannot be opened.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(data_), size_}; }

  // Lets the memory of a part of bytes() go. It is read from the file again if it is touched.
  void forget(std::string_view part) const;

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

// Whether `path` is a file with `text` in its first few megabytes. Throws InputError if it cannot be read.
bool file_mentions(const std::filesystem::path& path, std::string_view text);

template <typename Range>
std::string_view bytes_of(const Range& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::size(values) * sizeof(*std::data(values))};
}

// The bytes must be aligned for the type.
template <typename Value>
std::span<const Value> values_in(std::string_view bytes) {
  return {reinterpret_cast<const Value*>(bytes.data()), bytes.size() / sizeof(Value)};
}

}  // namespace sentio
