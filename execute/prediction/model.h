#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data_util/batch/ngram_counts.h"
#include "data_util/dataset/dataset.h"
#include "data_util/dataset/labels.h"
#include "data_util/text/readability.h"
#include "data_util/text/tokenizer.h"
#include "execute/prediction/calibration.h"
#include "getConfig/config.h"

namespace sentio {

class Classifier;
struct Architecture;

// What a model is loaded for.
struct Use {
  bool only_predicts = false;     // its weights are then packed or on the GPU, and cannot be trained or saved
  std::optional<bool> int8 = {};  // by default, as it is stored
  bool maps_file = false;         // its tables stay in the file, which nobody may then write over
  bool checks_weights = false;    // that they are all numbers, which takes a pass over them
};

// All that a model folder holds, but its report.
struct Model {
  ModelConfig config;
  Labels labels;
  std::shared_ptr<const Tokenizer> tokenizer = {};
  std::shared_ptr<const NgramCounts> ngrams = {};         // null if config.ngrams is 0
  std::shared_ptr<const Architecture> architecture = {};  // null unless the encoder is pretrained
  std::shared_ptr<Classifier> classifier = {};
  std::shared_ptr<const Readability> readability = {};
  Calibration calibration = {};
  size_t usual_length = 0;   // of an extractor's training texts, in tokens; 0 if not known
  bool is_sample = false;    // trained on the bundled sample alone
  bool has_targets = false;  // it must be told which target in a text to label
  bool is_int8 = false;      // as it runs, or else as it will be stored

  Windowing windowing() const { return Windowing(config, tokenizer ? tokenizer->special_tokens : std::nullopt); }
};

// The job's data, as tokens of the model that it trains.
std::unique_ptr<Dataset> prepare_data(const Config& config, Recipe recipe = kRecipe);

// The one that made those tokens.
std::shared_ptr<const Tokenizer> tokenizer_for(const Config& config, const Dataset& data);

// In tokens, of the texts that these rows are about.
size_t median_length(const Examples& rows);

// A model with the weights that training on `train` starts from.
Model create_model(const Config& config, const Dataset& data, const Examples& train);

// The classifier that fits the rest of `model`, with no weights set yet.
std::shared_ptr<Classifier> make_classifier(const Model& model);

// How to read the files that this model is asked about.
InputConfig input_for(const Model& model, InputConfig config);

}  // namespace sentio
