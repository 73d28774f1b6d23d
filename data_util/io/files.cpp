#include "data_util/io/files.h"

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "getConfig/input_error.h"

namespace sentio {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

// The temporary name is fixed, so that a killed writer's leftover is reused; the lock keeps two writers apart.
AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)), temporary_(path_.parent_path() / ("." + path_.filename().string() + ".part")) {
  if (fs::exists(path_) && !fs::is_regular_file(path_)) {
    throw InputError("{} is a folder or a device; name a plain file to write", path_.string());
  }
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path());
  const int descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor < 0) fail_to_write(path_);
  const bool is_locked = ::flock(descriptor, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked && errno == EWOULDBLOCK) {
    ::close(descriptor);
    throw InputError("another run is writing {}; wait for it, or name another file", path_.string());
  }
  // Before any byte is written, so that a private file is never open to others.
  if (fs::exists(path_)) ::fchmod(descriptor, static_cast<mode_t>(fs::status(path_).permissions()) | S_IWUSR);
  if (::ftruncate(descriptor, 0) == 0) file_ = ::fdopen(descriptor, "wb");
  if (!file_) fail_to_write(path_);
}

AtomicFile::~AtomicFile() {
  if (!file_) return;
  ::unlink(temporary_.c_str());
  std::fclose(file_);
}

void AtomicFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail_to_write(path_);
}

void AtomicFile::flush() {
  if (std::fflush(file_) != 0) fail_to_write(path_);
}

void AtomicFile::commit() {
  flush();
  if (::fsync(::fileno(file_)) != 0) fail_to_write(path_);
  if (before_rename) before_rename(temporary_);
  replace_file(temporary_, path_);
  std::fclose(std::exchange(file_, nullptr));
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void rename_durably(const fs::path& from, const fs::path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_to_write(to);
  const int folder = ::open(fs::absolute(to).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  ::fsync(folder);
  ::close(folder);
}

void replace_file(const fs::path& from, const fs::path& to) {
  if (struct stat old{}; ::stat(to.c_str(), &old) == 0) {
    // Some disks have no owners or modes, and only root may give a file away.
    std::ignore = ::chown(from.c_str(), ::geteuid() == 0 ? old.st_uid : ::geteuid(), old.st_gid);
    ::chmod(from.c_str(), old.st_mode);
  }
  rename_durably(from, to);
}

TemporaryFolder::TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "sentio-XXXXXX") {
  if (!::mkdtemp(path_.data())) throw std::system_error(errno, std::generic_category(), "cannot create " + path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path, Mode mode) {
  std::error_code shown_by_open;
  fs::create_directories(path.parent_path(), shown_by_open);
  descriptor_ = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write(path);
  const bool is_locked = ::flock(descriptor_, mode == kWait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
  is_held_elsewhere_ = !is_locked && errno == EWOULDBLOCK;
}

FileLock::~FileLock() {
  ::close(descriptor_);
}

MappedFile::MappedFile(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  const bool opened = descriptor >= 0 && ::fstat(descriptor, &status) == 0;
  size_ = status.st_size;
  if (opened && size_ > 0) data_ = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::error_code cause(errno, std::generic_category());
  ::close(descriptor);
  if (!opened || data_ == MAP_FAILED) throw InputError("cannot read {}: {}", path.string(), cause.message());
}

void MappedFile::forget(std::string_view part) const {
  const auto start = reinterpret_cast<uintptr_t>(part.data()) - reinterpret_cast<uintptr_t>(data_);
  if (start >= size_) return;
  const size_t into_page = start % ::sysconf(_SC_PAGESIZE);
  ::madvise(static_cast<char*>(data_) + start - into_page, part.size() + into_page, MADV_DONTNEED);
}

bool file_mentions(const fs::path& path, std::string_view text) {
  constexpr size_t kBytesSearched = 4 << 20;
  if (!fs::is_regular_file(path)) return false;
  return MappedFile(path).bytes().substr(0, kBytesSearched).contains(text);
}

MappedFile::~MappedFile() {
  if (data_) ::munmap(data_, size_);
}

}  // namespace sentio
