#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data_util/io/files.h"
#include "data_util/text/tokenizers/subwords.h"
#include "execute/prediction/model.h"
#include "execute/storage/load_options.h"
#include "execute/storage/model_files.h"
#include "execute/storage/publication.h"

namespace sentio {

inline constexpr int kFormatVersion = 5;

// The files of the model in a folder, or of one on the Hugging Face Hub. For a part of starter, its encoder's.
FileFinder files_of_model(const Path& name);

// Its config.json. Throws InputError.
nlohmann::json read_model_config(const Path& name);

// Writes the files that load_model needs.
void save_model(const Model& model, const Path& folder);

// Ours or one of Hugging Face's, by folder or by Hub name. Throws InputError if there is no whole model.
Model load_model(const Path& name, LoadOptions options = {});

// Throws InputError if the file is missing or is not JSON.
nlohmann::json read_json(const Path& path);

}  // namespace sentio
