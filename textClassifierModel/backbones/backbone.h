#pragma once

#include <map>

#include "data_util/batch/packed_batch.h"
#include "textClassifierModel/backbones/blueprint.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// For a parameter's name, the names of its equal runs of rows in a file.
using StoredNames = std::map<std::string, std::vector<std::string>>;

// The lower part of a classifier: tokens in, a state for each out. Its parameters belong to the classifier that owns
// it, and are named as that one's own.
class Backbone {
 public:
  static constexpr const char* kMark = "target_mark";

  struct Reading {
    Tensor states;       // [T, D]
    Tensor logits = {};  // [answers, labels], from a backbone that has an opinion of its own
  };

  virtual ~Backbone() = default;

  virtual Reading read(const PackedBatch& batch) const = 0;
  // Reading::logits alone, which need no states.
  virtual Tensor own_logits(const PackedBatch& /*batch*/) const { return {}; }
  virtual void initialise();
  virtual double rate_factor(const std::string& parameter, const TrainingConfig& config) const = 0;
  virtual double rate_factor_of_new_layers() const { return 1; }
  virtual StoredNames stored_names() const { return {}; }

  // What each token's input starts as: [vocabulary, width].
  virtual Tensor token_vectors() const = 0;

  int64_t width() const { return width_; }

 protected:
  Backbone(const Blueprint& blueprint, torch::nn::Module& owner);

  // With mark_target, adds a learned vector to the inputs of the targets' tokens.
  Tensor marked(const Tensor& inputs, const PackedBatch& batch) const;

 private:
  int64_t width_;
  Tensor mark_;
};

}  // namespace sentio
