#pragma once

#include "data_util/dataset/dataset.h"
#include "data_util/dataset/source.h"

namespace sentio {

// All that decides a dataset, beyond its sources.
struct DatasetSpec {
  InputConfig input;
  DataConfig data;
  ModelConfig model;  // which decides the unit
  std::optional<int> folds;
  const Tokenizer* pretrained = nullptr;  // without one, the vocabulary is chosen from the training split
  Recipe recipe = kRecipe;
};

// How many folds of cross-validation give the score of a job with this many labelled rows; 0 if a test split does.
int folds_for(std::optional<int> folds, bool is_pretrained, int64_t rows);

// Reads, tokenizes and splits the sources, and writes the result as an npz. Throws InputError.
void write_dataset(const Sources& sources, const DatasetSpec& spec, const Path& npz, const std::string& fingerprint);

}  // namespace sentio
