#pragma once

#include "textClassifierModel/heads/head.h"

namespace sentio {

using NamedTensors = std::map<std::string, Tensor>;

struct TrainableParameter {
  std::string name;
  Tensor value;
  double rate_factor = 1;  // how much faster than the learning rate it moves
};

// A backbone, a reader, and a head for each field of the schema. Logits and loss targets have the fields' labels side
// by side. Its const members may run on several threads at once.
class Classifier : public torch::nn::Module {
 public:
  // With no weights set yet.
  explicit Classifier(const Blueprint& blueprint);

  // Logits have a row for each of the batch's targets or, in a model of whole texts, for each text.
  ModelOutput forward(const PackedBatch& batch) const;

  // The same for a batch of one whole text, in memory that its length barely changes. Not for training.
  ModelOutput forward_long_text(const PackedBatch& text) const;

  // What training lowers; the first is the one reported.
  std::vector<Tensor> losses(const PackedBatch& batch, const LossTargets& targets) const;

  AttentionTrace trace_attention(const PackedBatch& batch) const;

  // Sets the weights that training starts from, with LibTorch's generator; not those of a pretrained encoder.
  // `word_vectors` are as for Backbone::initialise.
  void initialise(const Tensor& word_vectors = {});

  // Freezes the parameters that are not to move, and returns the others.
  std::vector<TrainableParameter> prepare_for_training(const TrainingConfig& config) const;

  // Sets the type of the CPU's products, but for the output layers'. Weights stay in fp32, and must not be packed.
  void multiply_in(ops::NumberType type);

  // Of every parameter.
  StoredNames names_in_file() const;

  // As a file stores them. They share memory with the parameters, so copying into them loads the model.
  NamedTensors weights() const;

  const Backbone& backbone() const { return *backbone_; }

 private:
  ModelOutput apply_heads(Features features, const PackedBatch& batch) const;

  std::unique_ptr<Backbone> backbone_;
  std::vector<std::string> backbone_parameters_;
  std::unique_ptr<Reader> reader_;
  std::vector<std::unique_ptr<Head>> heads_;
  std::vector<int64_t> labels_of_heads_;
};

}  // namespace sentio
