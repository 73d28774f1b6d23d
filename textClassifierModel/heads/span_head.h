#pragma once

#include "textClassifierModel/heads/head.h"
#include "textClassifierModel/layers/decoder.h"

namespace sentio {

// The extractor's head: a pointer decoder that writes each target's start, end and label from left to right, and then
// stops. It reads a vector for each token, and each text of a batch must be one window.
//
// To point, the decoder scores the tokens that are still ahead. A token's probability is that it says yes and every one
// before it no; if all say no, the list stops or the target ends with the text. So every span is well formed, and the
// decoder need not learn to count.
class SpanHead : public Head {
 public:
  SpanHead(const ModelConfig& config, int64_t width, int64_t labels, torch::nn::Module& owner);

  // Decodes greedily, with cached keys and values. A span starts and ends only at the batch's breaks.
  ModelOutput predict(const Features& features, const PackedBatch& batch) const override;
  std::vector<Tensor> losses(const Features& features, const PackedBatch& batch,
                             const LossTargets& targets) const override;
  AttentionTrace trace_attention(const Features& features, const PackedBatch& batch,
                                 const std::vector<Tensor>& below) const override;

  // Decodes these spans with teacher forcing: in one pass, and with no cache. → [spans, labels]
  Tensor forced_label_logits(const Features& features, const PackedBatch& batch,
                             const std::vector<FoundSpan>& spans) const;

 private:
  struct Source;
  struct Step;
  struct ForcedSteps;
  struct Candidates;

  Source source_of(const Features& features, const PackedBatch& batch) const;
  Tensor inputs_of(const Source& source, const std::vector<Step>& steps) const;
  Tensor decode(const Source& source, const ForcedSteps& forced, const PackedBatch& batch) const;
  Tensor pointer_logits(const Source& source, const Tensor& states, const Candidates& candidates) const;
  void point(const Source& source, const Tensor& states, bool at_end, std::span<const Break> breaks,
             std::vector<FoundSpan>& targets) const;
  Tensor label_logits(const Source& source, const Tensor& states, const std::vector<FoundSpan>& targets) const;

  int64_t width_;
  std::shared_ptr<AffineLayer> bridge_, token_logits_, symbols_, query_, head_;
  std::shared_ptr<Decoder> decoder_;
};

}  // namespace sentio
