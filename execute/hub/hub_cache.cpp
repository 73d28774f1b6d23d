#include "execute/hub/hub_cache.h"

#include <fstream>

#include <fmt/format.h>
#include <unistd.h>

#include "data_util/io/files.h"
#include "execute/hub/hub_settings.h"

namespace sentio {

namespace fs = std::filesystem;

HubCache::HubCache(const Path& cache, const std::string& model) {
  std::string name = "models--" + model;
  const size_t slash = name.find('/');
  if (slash != std::string::npos) name.replace(slash, 1, "--");
  folder_ = cache / name;
  locks_ = cache / ".locks" / name;
}

std::string HubCache::commit_of(const std::string& revision) const {
  if (fs::exists(snapshot(revision))) return revision;
  return first_word_of(folder_ / "refs" / revision);
}

bool HubCache::is_marked_absent(const std::string& commit, std::string_view file) const {
  std::error_code unreadable;
  return fs::exists(marker(commit, file), unreadable);
}

bool HubCache::is_writable() const {
  return ::access(folder_.c_str(), W_OK) == 0;
}

void HubCache::remember_commit(const std::string& revision, const std::string& commit) const {
  if (revision == commit) return;
  const Path reference = folder_ / "refs" / revision;
  // Each writer has a file of its own, so that none waits and no reader sees half a hash.
  const Path temporary = folder_ / fmt::format(".ref-{}.part", ::gettid());
  std::error_code ignored;
  fs::create_directories(reference.parent_path(), ignored);
  std::ofstream out(temporary);
  out << commit;
  out.close();
  if (out) fs::rename(temporary, reference, ignored);
  fs::remove(temporary, ignored);
}

void HubCache::mark_absent(const std::string& commit, std::string_view file) const {
  const Path path = marker(commit, file);
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const std::ofstream empty(path);
}

void HubCache::store(const std::string& commit, std::string_view file, const Download& source) const {
  const Path link = snapshot(commit) / file;
  const Path blob = folder_ / "blobs" / source.digest;
  const FileLock lock(locks_ / (source.digest + ".lock"), FileLock::kWait);
  fs::create_directories(blob.parent_path());
  fs::create_directories(link.parent_path());
  if (!fs::exists(blob)) download(source, blob);
  // A link that works stays, as the process that made it may be about to open it.
  if (!fs::exists(link)) {
    fs::remove(link);
    fs::create_symlink(Path("../../blobs") / source.digest, link);
  }
  std::error_code ignored;
  fs::remove(marker(commit, file), ignored);
}

}  // namespace sentio
