#pragma once

#include "textClassifierModel/backbones/backbone.h"

namespace sentio {

// What a reader gives the heads.
struct Features {
  Tensor vectors;            // [answers, width]
  Tensor ngram_logits = {};  // [answers, labels], passed on from the backbone
};

// The middle part of a classifier: it runs the backbone, and turns its states into a vector for each answer.
class Reader {
 public:
  virtual ~Reader() = default;

  virtual Features read(const PackedBatch& batch) const = 0;

  // The same for a batch of one whole text, in memory that its length barely changes. Not for training.
  virtual Features read_long_text(const PackedBatch& text) const { return read(text); }

  virtual int64_t width() const = 0;

  // These three concern all the layers above the backbone, the heads too.
  virtual std::string head_name() const { return "head"; }
  virtual double rate_factor() const { return backbone_.rate_factor_of_new_layers(); }
  virtual void add_stored_names(StoredNames& /*names*/) const {}

 protected:
  explicit Reader(const Backbone& backbone) : backbone_(backbone) {}

  const Backbone& backbone() const { return backbone_; }

 private:
  const Backbone& backbone_;
};

}  // namespace sentio
