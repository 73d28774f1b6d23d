#pragma once

#include <memory>
#include <vector>

#include "data_util/dataset/dataset.h"
#include "getConfig/config.h"

namespace sentio {

// Writes the job's vocabulary and npz, unless those on disk came from the same data and settings. A
// `pretrained` tokenizer brings its own vocabulary.
std::unique_ptr<Dataset> prepare(const Config& config, const Tokenizer* pretrained = nullptr, Recipe recipe = kRecipe);

// Throws InputError if the job has no training data, lacks a file, or would write over one.
void check_sources(const Config& config);

// Whether the job learns from the reviews in train_data/ and nothing else.
bool is_bundled_sample(const DataConfig& config);

// The job's files, in the order that Example::row counts them.
std::vector<Source> sources_of(const DataConfig& config);
std::vector<Source> training_sources_of(const DataConfig& config);

}  // namespace sentio
