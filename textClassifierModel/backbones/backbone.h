#pragma once

#include <map>

#include "data_util/batch/packed_batch.h"
#include "textClassifierModel/backbones/blueprint.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// For each parameter that a file holds under other names: the names of its equal slices of rows.
using StoredNames = std::map<std::string, std::vector<std::string>>;

// Has a layer's weight and bias stored under another name, after any slices that it has already.
void store_as(StoredNames& names, const std::string& ours, std::string_view theirs);

// The lowest part of a classifier: tokens in, a state for each out. Like the other parts, it registers its parameters
// with the classifier that owns it, so their names have no prefix.
class Backbone {
 public:
  static constexpr const char* kMark = "target_mark";

  struct Encoded {
    Tensor states;             // [T, D]
    Tensor ngram_logits = {};  // [answers, labels], if the backbone has a linear model of n-grams
  };

  virtual ~Backbone() = default;

  virtual Encoded encode(const PackedBatch& batch) const = 0;
  // Only the state of each window's first token, which may take less work: [windows, D].
  virtual Tensor first_states(const PackedBatch& batch) const;
  // Only Encoded::ngram_logits.
  virtual Tensor ngram_logits(const PackedBatch& /*batch*/) const { return {}; }

  // `word_vectors` is undefined, or [vocabulary, any width] with zeros for a word that has none.
  virtual void initialise(const Tensor& word_vectors);

  // How much faster than the learning rate a parameter moves; 0 if it is frozen.
  virtual double rate_factor(const std::string& parameter, const TrainingConfig& config) const = 0;
  virtual double rate_factor_of_new_layers() const { return 1; }
  virtual StoredNames stored_names() const { return {}; }

  // Each token's input embedding: [vocabulary, width].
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
