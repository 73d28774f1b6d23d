#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data_util/labelled_rows.h"
#include "data_util/labels.h"
#include "data_util/npz.h"
#include "data_util/packed_batch.h"

namespace sentio {

// Of a text that names no target, which only an extractor learns from.
inline constexpr int32_t kNoLabel = -1;

struct Example {
  Tokens tokens;
  int32_t label = 0;
  uint64_t text_hash = 0;
  int64_t row = 0;                         // its LabelledRow::number
  Span target = {};                        // in tokens. The rows of one text's targets are neighbours.
  std::span<const float> soft_label = {};  // a teacher's score for each label, to learn in place of `label`

  Input input() const { return {tokens, target}; }
};
using Examples = std::vector<Example>;

std::vector<Input> inputs_of(std::span<const Example> examples);

// The names of the splits in an npz. Train teaches, valid picks the epoch and the calibration, test is only scored.
inline constexpr std::array<std::string_view, 3> kSplitNames{"train", "valid", "test"};

// A job's data as token numbers, mapped from its npz.
class Dataset {
 public:
  // Throws InputError if the file is not a whole npz of ours.
  explicit Dataset(const Path& npz);

  // Of the tokens, labels and splits, however the files that they came from were saved.
  std::string content_hash() const;

 private:
  NpzReader file_;

 public:
  std::string fingerprint;  // of the files and settings that it came from
  Labels labels;
  std::string_view vocabulary;  // a word on each line
  bool has_targets;
  std::span<const float> word_vectors;  // a row for each word of the vocabulary, of zeros if it has none; or no rows
  Examples train;
  Examples valid;  // empty if there are very few rows
  Examples test;   // empty if cross-validation gives the score
};

}  // namespace sentio
