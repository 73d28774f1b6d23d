#pragma once

#include "data_util/text/passages.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/layers/decoder.h"

namespace sentio {

// An encoder, and a decoder that writes each target's start, end and label from left to right, and then stops.
//
// To point, the decoder scores the tokens that are still ahead. A token's probability is that it says yes and every one
// before it no; if all say no, the list stops or the target ends with the text. So every span is well formed, and the
// decoder need not learn to count. Each text of a batch must be one window.
class Extractor : public Classifier {
 public:
  struct Found : PackedBatch::Target {
    int32_t label = 0;
    float probability = 1;  // of its start, its end and its label together
  };

  explicit Extractor(const Blueprint& blueprint);

  // Greedily, with cached keys and values. `breaks` has one for each of the batch's tokens.
  std::vector<Found> find(const PackedBatch& batch, std::span<const Break> breaks) const;

  // A row for each target that it finds.
  Tensor forward(const PackedBatch& batch) const override;
  std::vector<Tensor> losses(const PackedBatch& batch, const Goals& goals) const override;

  // Writes what was found again, in one pass and with no cache.
  struct Replay {
    Tensor label_logits;            // [found, labels]
    std::vector<Tensor> attention;  // by layer, over the first text: [H, steps, tokens]
  };
  Replay replay(const PackedBatch& batch, const std::vector<Found>& found) const;

 private:
  struct Source;
  struct Step;
  struct Script;
  struct Candidates;

  Source encode(const PackedBatch& batch) const;
  Tensor inputs_of(const Source& source, const std::vector<Step>& steps) const;
  Tensor decode(const Source& source, const Script& script, const PackedBatch& batch) const;
  Tensor pointer_logits(const Source& source, const Tensor& states, const Candidates& candidates) const;
  void point(const Source& source, const Tensor& states, bool at_end, std::span<const Break> breaks,
             std::vector<Found>& targets) const;
  Tensor label_logits(const Source& source, const Tensor& states, const std::vector<Found>& targets) const;

  int64_t width_;
  double dropout_rate_;
  std::shared_ptr<AffineLayer> bridge_, leanings_, symbols_, query_, head_;
  std::shared_ptr<Decoder> decoder_;
};

}  // namespace sentio
