#pragma once

#include <memory>

#include "data_util/batch/ngram_counts.h"
#include "data_util/dataset/schema.h"
#include "getConfig/config.h"

namespace sentio {

struct Architecture;

// All that decides a classifier's layers and their sizes.
struct Blueprint {
  ModelConfig config;
  Schema schema;
  int64_t vocabulary_size = 0;
  std::shared_ptr<const NgramCounts> ngrams = {};         // null if config.ngrams is 0
  std::shared_ptr<const Architecture> architecture = {};  // null unless the encoder is pretrained
};

}  // namespace sentio
