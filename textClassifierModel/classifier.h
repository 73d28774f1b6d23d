#pragma once

#include "textClassifierModel/backbones/backbone.h"

namespace sentio {

using NamedTensors = std::map<std::string, Tensor>;

// What a batch's answers should be.
struct Goals {
  Tensor labels;      // [answers, labels], times each answer's weight, on the CPU
  double weight = 1;  // of any other choice that the model makes
};

// For a model that gives NaN or infinity, whose answers would otherwise look like any others. Throws InputError.
[[noreturn]] void refuse_as_not_a_number();

// Tokens in, a score for each label out: a backbone, and layers of its own on top. Its const members may run on
// several threads at once.
class Classifier : public torch::nn::Module {
 public:
  // A row for each of the batch's targets or, in a model of whole texts, for each text: [answers, labels].
  virtual Tensor forward(const PackedBatch& batch) const = 0;

  // The same for a batch of one whole text, in memory that its length barely changes. Not for training.
  virtual Tensor forward_long_text(const PackedBatch& text) const { return forward(text); }

  // What training lowers; the first is the one reported.
  virtual std::vector<Tensor> losses(const PackedBatch& batch, const Goals& goals) const {
    return {cross_entropy(forward(batch), goals.labels)};
  }

  // Sets the weights that training starts from, with LibTorch's generator; not those of a pretrained encoder.
  void initialise();

  // How much faster than the learning rate a parameter moves; 0 if it is frozen.
  virtual double rate_factor(const std::string& parameter, const TrainingConfig& config) const;

  // Of every parameter.
  StoredNames names_in_file() const;

  // As a file stores them. They share memory with the parameters, so copying into them loads the model.
  NamedTensors weights() const;

  Backbone& backbone() const { return *backbone_; }

 protected:
  explicit Classifier(const Blueprint& blueprint);

  // Of the parameters that a file holds under other names than ours.
  virtual StoredNames stored_names() const { return backbone_->stored_names(); }

  static Tensor cross_entropy(const Tensor& logits, const Tensor& goals) {
    return -(logits.log_softmax(1) * ops::to_device_of(logits, goals)).sum();
  }

 private:
  std::unique_ptr<Backbone> backbone_;
  std::vector<std::string> backbone_parameters_;
};

}  // namespace sentio
