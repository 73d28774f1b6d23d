#include "execute/storage/publication.h"

#include <algorithm>

#include <sys/stat.h>

#include "data_util/text/tokenizer.h"
#include "execute/storage/model_files.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// A new model is complete in kStaging, becomes the folder's own when that is renamed kIncoming, and is then moved in.
constexpr std::string_view kStaging = ".staging", kIncoming = ".incoming";

std::vector<std::string_view> model_file_names() {
  std::vector<std::string_view> names(kTextFiles.begin(), kTextFiles.end());
  names.insert(names.end(), kOtherFiles.begin(), kOtherFiles.end());
  return names;
}

void move_in(const Path& folder) {
  if (!fs::exists(folder / kIncoming)) return;
  for (const auto& file : std::vector(fs::directory_iterator(folder / kIncoming), {})) {
    replace_file(file, folder / file.path().filename());
  }
  fs::remove(folder / kIncoming);
}

bool config_mentions(const Path& folder, std::string_view key) {
  return file_mentions(model_file(folder, "config.json"), key);
}

// A model has a vocabulary of words or the files of a pretrained tokenizer, and never both.
bool belongs_to_model(const Path& folder, std::string_view name) {
  if (!holds_our_model(folder)) return false;
  if (name == "config.json" || std::ranges::contains(kOtherFiles, name)) return true;
  if (fs::exists(folder / kIncoming) || !config_mentions(folder, "\"format_version\"")) return true;
  const bool has_subwords =
      config_mentions(folder, "\"model_type\"") || config_mentions(folder, "\"has_subwords\": true");
  return has_subwords != (name == WordTokenizer::kFile);
}

Path lock_file_of(const Path& folder) {
  Path lock = folder / ".lock";
  auto names = model_file_names();
  if (!fs::exists(lock) && !holds_our_model(folder)) names.push_back(kMetricsFile);
  for (const auto name : names) {
    if (!fs::exists(folder / name) || belongs_to_model(folder, name)) continue;
    throw InputError("{} is not sentio's, and a model here would replace it; move it, or name another folder",
                     (folder / name).string());
  }
  return lock;
}

}  // namespace

void replace_model(const Path& folder, const ModelWriter& write) {
  move_in(folder);
  fs::remove_all(folder / kStaging);
  fs::create_directories(folder / kStaging);
  try {
    write(folder / kStaging);
  } catch (...) {
    fs::remove_all(folder / kStaging);
    throw;
  }
  std::vector<Path> obsolete;
  for (const auto name : model_file_names()) {
    if (!fs::exists(folder / kStaging / name)) obsolete.push_back(folder / name);
  }
  rename_durably(folder / kStaging, folder / kIncoming);
  for (const auto& path : obsolete) fs::remove(path);
  move_in(folder);
}

void copy_model(const Path& from, const Path& to) {
  replace_model(to, [&](const Path& staging) {
    for (const auto name : model_file_names()) {
      const Path file = model_file(from, name);
      if (!fs::exists(file)) continue;
      write_file(staging / name, MappedFile(file).bytes());
      fs::permissions(staging / name, fs::status(file).permissions());
    }
  });
}

void remove_model(const Path& folder) {
  move_in(folder);
  for (const auto name : model_file_names()) fs::remove(folder / name);
  std::error_code holds_other_files;
  fs::remove(folder, holds_other_files);
}

Path model_file(const Path& folder, std::string_view name) {
  std::error_code absent;
  const Path incoming = folder / kIncoming / name;
  return fs::exists(incoming, absent) ? incoming : folder / name;
}

bool holds_our_model(const Path& folder) {
  if (config_mentions(folder, "\"format_version\"") && config_mentions(folder, "\"calibration\"")) return true;
  return fs::exists(model_file(folder, kSeenFile));
}

std::string state_of_model_files(const Path& folder) {
  std::string state;
  for (const auto name : model_file_names()) {
    struct stat file{};
    ::stat(model_file(folder, name).c_str(), &file);
    state += fmt::format("{} {} {}.{};", file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
  }
  return state;
}

bool is_in_use(const Path& folder) {
  return fs::exists(folder / ".lock") && FileLock(folder / ".lock", FileLock::kTry).is_held_elsewhere();
}

FolderLock::FolderLock(const Path& folder) : FileLock(lock_file_of(folder), kTry) {
  if (is_held_elsewhere()) {
    throw InputError("another run is using {}; wait for it, or set another model_dir", folder.string());
  }
}

}  // namespace sentio
