#pragma once

#include <functional>

#include <nlohmann/json_fwd.hpp>

#include "execute/model.h"

namespace sentio {

inline constexpr int kFormatVersion = 1;

// Writes the files that load_model needs.
void save_model(const Model& model, const Path& folder);

// Throws InputError if the folder holds no whole model.
Model load_model(const Path& folder);

// Replaces the folder's model with the files that `write` puts in the folder that it is given, and keeps the old one
// in previous/. Whenever the process dies, the folder holds one whole model or the other.
void publish_model(const Path& folder, const std::function<void(const Path&)>& write);

// Where one of the model's files is now. Use it in place of folder / name, as a publication may have been cut short.
Path model_file(const Path& folder, std::string_view name);

// Throws InputError if the file is missing or is not JSON.
nlohmann::json read_json(const Path& path);

// Keeps other runs out of a folder while it lives. Throws InputError if one is there already.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace sentio
