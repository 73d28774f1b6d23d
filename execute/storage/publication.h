#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data_util/io/files.h"
#include "getConfig/config.h"

// How a model's files come to stand in a folder, beside whatever else is there.
namespace sentio {

// Writes a model's files into the folder that it is given.
using ModelWriter = std::function<void(const Path&)>;

// Replaces the folder's model. Whenever the process dies, the folder holds one whole model or the other.
void replace_model(const Path& folder, const ModelWriter& write);

void copy_model(const Path& from, const Path& to);

// Leaves any other file, and the folder if it has one.
void remove_model(const Path& folder);

// Where one of the model's files is now. Use it in place of folder / name, as a replacement may have been cut short.
Path model_file(const Path& folder, std::string_view name);

// Whether sentio stored a model in the folder, sound or not.
bool holds_our_model(const Path& folder);

// Changes whenever a file of the folder's model does.
std::string state_of_model_files(const Path& folder);

// Whether a run holds the folder's lock.
bool is_in_use(const Path& folder);

// Keeps other runs out of a folder while it lives. Throws InputError if one is there already, or if a model
// there would replace files that are not ours.
class FolderLock : FileLock {
 public:
  explicit FolderLock(const Path& folder);
};

}  // namespace sentio
