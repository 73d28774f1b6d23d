#pragma once

#include "textClassifierModel/readers/reader.h"

namespace sentio {

// What a batch's answers should be.
struct LossTargets {
  Tensor labels;      // [answers, labels]: probabilities, times each answer's weight, on the CPU
  double weight = 1;  // of any other term of the loss
};

// A target that a model found in a batch.
struct FoundSpan : PackedBatch::Target {
  int32_t label = 0;
  float probability = 1;  // of its start, its end and its label together
};

// A head gives one of the two.
struct ModelOutput {
  Tensor logits = {};                 // [answers, labels]
  std::vector<FoundSpan> spans = {};  // from left to right
};

// Where a model attended while it answered about the first text of a batch.
struct AttentionTrace {
  std::vector<Tensor> layers;                          // each [heads, queries, tokens]
  std::optional<std::vector<FoundSpan>> decoded = {};  // if the queries are a decoder's steps
};

// The top part of a classifier: the output layer and the loss of one field.
class Head {
 public:
  virtual ~Head() = default;

  virtual ModelOutput predict(const Features& features, const PackedBatch& batch) const = 0;

  // What training lowers; the first is the one reported.
  virtual std::vector<Tensor> losses(const Features& features, const PackedBatch& batch,
                                     const LossTargets& targets) const = 0;

  // `below` is the attention of the backbone and the reader, which stands for a head that has none of its own.
  virtual AttentionTrace trace_attention(const Features& /*features*/, const PackedBatch& /*batch*/,
                                         const std::vector<Tensor>& below) const {
    return {below};
  }
};

inline Tensor cross_entropy(const Tensor& logits, const Tensor& targets) {
  return -(logits.log_softmax(1) * ops::to_device_of(logits, targets)).sum();
}

}  // namespace sentio
