#pragma once

#include <array>

#include "data_util/dataset/dataset.h"

namespace sentio {

enum Split : uint8_t { kTrainSplit, kValidSplit, kTestSplit, kRepeats };

// The files that the user gave for each split.
std::array<std::vector<Source>, 3> sources_by_split(const DataConfig& config);

// How many folds of cross-validation give the score of a job with this many labelled rows; 0 if a test split does.
int folds_for(const TrainingConfig& config, int64_t rows);

// Reads, tokenizes and splits the job's files, and writes its npz. Without a `pretrained` tokenizer, it also chooses
// the vocabulary.
void write_corpus(const Config& config, const Tokenizer* pretrained, Recipe recipe, const std::string& fingerprint);

}  // namespace sentio
