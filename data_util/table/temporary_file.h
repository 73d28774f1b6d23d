#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include <unistd.h>

namespace sentio::tables {

// A nameless file in TMPDIR, for data that must be gone through twice and may not fit in memory.
class TemporaryFile {
 public:
  TemporaryFile() {
    std::string name = std::filesystem::temp_directory_path() / "sentio-XXXXXX";
    std::FILE* file = ::fdopen(::mkstemp(name.data()), "w+b");
    check(file != nullptr);
    file_.reset(file, std::fclose);
    ::unlink(name.c_str());
  }

  void write(std::string_view bytes) { check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()); }
  void read(void* bytes, size_t size) { check(std::fread(bytes, 1, size, file_.get()) == size); }

  // Ends the writing, and goes back to the start.
  std::shared_ptr<std::FILE> rewind() {
    check(std::fflush(file_.get()) == 0);
    check(std::fseek(file_.get(), 0, SEEK_SET) == 0);
    return file_;
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot use a temporary file in TMPDIR");
  }

  std::shared_ptr<std::FILE> file_;
};

// A path by which a library can open a file that is open here, even a nameless one.
inline std::string path_of(std::FILE* file) {
  return "/dev/fd/" + std::to_string(::fileno(file));
}

}  // namespace sentio::tables
