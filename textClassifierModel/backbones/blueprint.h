#pragma once

#include <memory>

#include "data_util/batch/ngram_counts.h"
#include "getConfig/config.h"

namespace sentio {

class Classifier;
struct Architecture;

// All that decides a classifier's layers and their sizes.
struct Blueprint {
  ModelConfig config;
  int64_t vocabulary_size = 0;
  int64_t labels = 0;
  bool has_targets = false;
  std::shared_ptr<const NgramCounts> ngrams = {};         // null if config.ngrams is 0
  std::shared_ptr<const Architecture> architecture = {};  // null unless the encoder is pretrained
};

// With no weights set yet.
std::shared_ptr<Classifier> make_classifier(const Blueprint& blueprint);

}  // namespace sentio
