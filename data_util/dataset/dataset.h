#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data_util/batch/example.h"
#include "data_util/dataset/schema.h"
#include "data_util/io/npz.h"

namespace sentio {

// The names of the splits in an npz. Train teaches, valid picks the epoch and the calibration, test is only scored.
// Repeats are the further rows of a text that train or valid holds once.
inline constexpr std::array<std::string_view, 4> kSplitNames{"train", "valid", "test", "repeats"};

// How files become a dataset. A run keeps its recipe, so that an earlier release's can resume.
enum class Recipe : uint8_t {
  kEveryRow = 2,  // up to format 3: repeats count, tokenizers are of version 1, and "pos" is not "positive"
  kDistinctTexts = 3,
};
inline constexpr Recipe kRecipe = Recipe::kDistinctTexts;

constexpr int tokenizer_version_of(Recipe recipe) {
  return recipe == Recipe::kEveryRow ? 1 : kTokenizerVersion;
}

// Where a row came from. The npz has one for each row number.
struct Origin {
  int64_t source;  // among the job's sources
  int64_t line;
  int64_t text_begin;  // in the array of texts
  int64_t text_end;
  int64_t target_begin;  // in its text
  int64_t target_end;

  bool fits(int64_t text_bytes) const {
    const bool has_text = 0 <= text_begin && text_begin <= text_end && text_end <= text_bytes;
    return has_text && 0 <= target_begin && target_begin <= target_end && target_end <= text_end - text_begin;
  }
};

// A job's data as token numbers, mapped from its npz.
class Dataset {
 public:
  // `source_names` are for messages and quotes. Throws InputError if the file is not a whole npz of ours.
  explicit Dataset(const Path& npz, std::vector<std::string> source_names = {});

  // Of the tokens, labels and splits, however the files that they came from were saved.
  std::string content_hash() const;

  bool lists_targets() const { return !file_.text("train_targets").empty(); }

  // Only an npz from before format 4 lacks them.
  bool has_texts() const { return file_.contains("texts"); }

  // Some of its rows as they were read, pointing into this dataset. Requires has_texts().
  std::vector<LabelledRow> labelled_rows(const Examples& rows) const;

 private:
  void attach_texts(Examples& rows) const;

  NpzReader file_;
  std::vector<std::string> source_names_;

 public:
  std::string fingerprint;  // of the files and settings that it came from
  Recipe recipe;
  Schema schema;
  std::string_view vocabulary;          // a word on each line
  std::span<const float> word_vectors;  // a row for each word of the vocabulary, of zeros if it has none; or no rows
  Examples train;
  Examples valid;  // empty if there are very few rows
  Examples test;   // empty if cross-validation gives the score
  Examples repeats;
};

}  // namespace sentio
