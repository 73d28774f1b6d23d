#pragma once

#include <span>
#include <vector>

#include "data_util/text/vocabulary.h"
#include "getConfig/config.h"

namespace sentio {

// How often the training texts hold each word.
struct WordCounts {
  const Vocabulary& words;
  std::span<const int64_t> counts;

  int64_t of(std::string_view word) const {
    const int32_t number = words.word2num(word);
    return number == Vocabulary::kAbsent ? 0 : counts[number];
  }
};

// Streams config.word_vectors, a GloVe or word2vec text file, and logs how much of the training texts it covers.
// Returns a row for each word of `vocabulary`, of zeros if the file lacks it. While vocabulary_size allows, the
// vocabulary gains the rare training words that have a vector and the file's first words, which new texts will need.
std::vector<float> read_word_vectors(const DataConfig& config, WordCounts training, Vocabulary& vocabulary);

}  // namespace sentio
