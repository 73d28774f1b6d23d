#pragma once

#include <memory>

#include "data_util/batch/ngram_counts.h"
#include "data_util/dataset/schema.h"
#include "data_util/text/readability.h"
#include "data_util/text/tokenizer.h"
#include "execute/prediction/calibration.h"

namespace sentio {

class Classifier;
struct Architecture;
struct Blueprint;

// All that a model's folder holds, but its report.
struct Model {
  Model(const ModelConfig& settings, Schema its_schema, std::shared_ptr<const Tokenizer> its_tokenizer);

  Windowing windowing() const { return Windowing(config, tokenizer->special_tokens); }
  Blueprint blueprint() const;

  // Makes the classifier that fits the rest, with no weights set yet.
  void build_classifier();

  ModelConfig config;
  Schema schema;
  std::shared_ptr<const Tokenizer> tokenizer;
  std::shared_ptr<const Readability> readability;
  std::shared_ptr<const NgramCounts> ngrams;         // null if config.ngrams is 0
  std::shared_ptr<const Architecture> architecture;  // null unless the encoder is pretrained
  std::shared_ptr<Classifier> classifier;
  Calibration calibration;
  size_t usual_length = 0;                 // of an extractor's training texts, in tokens; 0 if not known
  bool is_sample = false;                  // trained on the bundled sample alone
  Precision precision = Precision::kFp32;  // as it runs, or else as it will be stored
};

// Without the embeddings and the head.
int64_t weights_in_layers(const ModelConfig& config);

// Says how many texts long_text = truncate cut, if any.
void log_truncated_texts(int64_t count, int sentence_size);

}  // namespace sentio
