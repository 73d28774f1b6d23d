#pragma once

#include "data_util/dataset/dataset.h"
#include "execute/prediction/model.h"
#include "execute/training/setup.h"

namespace sentio {

// A dataset, and the tokenizer whose tokens it holds.
struct TokenizedData {
  // `pretrained` is null if the dataset has a vocabulary of its own.
  TokenizedData(std::unique_ptr<Dataset> data, std::shared_ptr<const Tokenizer> pretrained);

  std::unique_ptr<const Dataset> dataset;
  std::shared_ptr<const Tokenizer> tokenizer;
};

// Null if there is no encoder.
std::shared_ptr<const Tokenizer> tokenizer_of_encoder(const EncoderChoice& choice);

// A model with the weights that training on `train` starts from.
Model create_model(const TrainingSetup& setup, const TokenizedData& data, const Examples& train);

}  // namespace sentio
