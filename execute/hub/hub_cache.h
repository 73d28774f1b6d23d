#pragma once

#include <string>
#include <string_view>

#include "execute/hub/download.h"

namespace sentio {

// One model's folder in the cache that Hugging Face's tools share. Other processes may be filling it too.
class HubCache {
 public:
  HubCache(const Path& cache, const std::string& model);

  // Empty if the revision was never fetched.
  std::string commit_of(const std::string& revision) const;
  Path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
  bool is_marked_absent(const std::string& commit, std::string_view file) const;
  bool is_writable() const;

  // These two only save later requests, so a failure to write is ignored.
  void remember_commit(const std::string& revision, const std::string& commit) const;
  void mark_absent(const std::string& commit, std::string_view file) const;

  // Downloads the file unless its content is here already, and links it into the snapshot.
  void store(const std::string& commit, std::string_view file, const Download& source) const;

 private:
  Path marker(const std::string& commit, std::string_view file) const { return folder_ / ".no_exist" / commit / file; }

  Path folder_;
  Path locks_;
};

}  // namespace sentio
