#pragma once

#include <array>
#include <functional>

#include <nlohmann/json_fwd.hpp>

#include "data_util/files.h"
#include "data_util/tokenizers/subwords.h"
#include "execute/model.h"

namespace sentio {

inline constexpr int kFormatVersion = 3;

// What belongs to a model: files with no checksum of their own, and the rest. Other things in its folder are left
// alone.
inline constexpr std::array kTextFiles{"config.json", "vocabulary.txt", "tokenizer.json", "tokenizer_config.json",
                                       "vocab.txt",   "vocab.json",     "merges.txt",     "sentencepiece.bpe.model"};
inline constexpr std::array kOtherFiles{"model.safetensors", "ngrams.npz", "seen.npz", "report.json", "report.html"};

// The files of the model in a folder, or of one on the Hugging Face Hub.
FileFinder files_of_model(const Path& name);

// Its config.json. Throws InputError.
nlohmann::json read_model_config(const FileFinder& find, const Path& name);

// Writes the files that load_model needs.
void save_model(const Model& model, const Path& folder);

// Ours or one of Hugging Face's, by folder or by Hub name. Throws InputError if there is no whole model.
Model load_model(const Path& name, Use use = {});

// Replaces the folder's model with the files that `write` puts in the folder that it is given, and keeps the old one
// in previous/. Whenever the process dies, the folder holds one whole model or the other.
void publish_model(const Path& folder, const std::function<void(const Path&)>& write);

// Where one of the model's files is now. Use it in place of folder / name, as a publication may have been cut short.
Path model_file(const Path& folder, std::string_view name);

// Changes whenever a file of the folder's model does.
std::string state_of_model_files(const Path& folder);

// Whether a run holds the folder's lock.
bool is_in_use(const Path& folder);

// Throws InputError if the file is missing or is not JSON.
nlohmann::json read_json(const Path& path);

// Keeps other runs out of a folder while it lives. Throws InputError if one is there already, or if a model
// there would replace files that are not ours.
class FolderLock : FileLock {
 public:
  explicit FolderLock(const Path& folder);
};

}  // namespace sentio
