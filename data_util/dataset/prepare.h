#pragma once

#include <memory>

#include "data_util/dataset/builder.h"

namespace sentio {

DatasetSpec dataset_spec(const Config& config, const Tokenizer* pretrained = nullptr, Recipe recipe = kRecipe);

// Writes the job's vocabulary and npz, unless those on disk came from the same data and settings. A `pretrained`
// tokenizer brings its own vocabulary.
std::unique_ptr<Dataset> prepare(const Config& config, const Sources& sources, const Tokenizer* pretrained = nullptr,
                                 Recipe recipe = kRecipe);

// The same, but it leaves no file.
std::unique_ptr<Dataset> build_dataset(const Sources& sources, const DatasetSpec& spec);

// Throws InputError if the job has no training data, lacks a file, or would write over one.
void check_sources(const Config& config, const Sources& sources);

// Whether these are the reviews in train_data/ and nothing else.
bool is_bundled_sample(const std::vector<Source>& sources);

}  // namespace sentio
