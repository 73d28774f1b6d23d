#pragma once

#include <map>

#include "data_util/packed_batch.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

using NamedTensors = std::map<std::string, Tensor>;

// Tokens in, a score for each label out. Its const members may run on several threads at once.
class Classifier : public torch::nn::Module {
 public:
  virtual Tensor forward(const PackedBatch& batch) const = 0;  // [B, labels]

  // Logits that are each trained to give the labels alone.
  virtual std::vector<Tensor> training_logits(const PackedBatch& batch) const = 0;

  // Sets the weights that training starts from, with LibTorch's generator.
  virtual void initialise() = 0;

  // How much faster than the learning rate a parameter moves; 0 if it is frozen.
  virtual double rate_factor(const std::string& parameter, const TrainingConfig& config) const = 0;

  // As a file stores them. They share memory with the parameters, so copying into them loads the model.
  virtual NamedTensors weights() const {
    NamedTensors all;
    for (const auto& parameter : named_parameters()) all[parameter.key()] = parameter.value().detach();
    return all;
  }
};

}  // namespace sentio
