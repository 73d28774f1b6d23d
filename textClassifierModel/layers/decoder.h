#pragma once

#include "getConfig/config.h"
#include "textClassifierModel/layers/basic.h"

namespace sentio {

// Turns what has been written about each of B texts into a state for each step, while it looks at the encoder's states.
// No step sees a later one. Its width W is head_size.
class Decoder : public torch::nn::Module {
 public:
  // Keys, values and states that later steps reuse.
  struct Cache {
    Tensor source_offsets;        // [B + 1]
    std::vector<Tensor> source;   // by layer: what it attends to
    std::vector<Tensor> past;     // by layer: a row for each text that is active
    std::vector<int64_t> active;  // those texts, in order

    // Only these rows stay active.
    void keep(const std::vector<int64_t>& rows);
    // Of one step for each text that is active: [B + 1].
    Tensor step_offsets() const;
  };

  // From the encoder's states [T, W], and their offsets.
  Cache start(const Tensor& states, const Tensor& offsets) const;

  // The next step of each text that is active: [active, W] → [active, W].
  virtual Tensor step(const Tensor& inputs, Cache& cache) const = 0;

  // All the steps at once, from a cache at its start: [S, W] → [S, W], with offsets [B + 1].
  virtual Tensor forward(const Tensor& inputs, const Tensor& offsets, Cache cache,
                         const Tensor& dropout_seeds) const = 0;

  // From a record of `forward` on one text, each layer's attention over that text: [H, steps, tokens].
  virtual std::vector<Tensor> attention_to_source(const ops::AttentionRecord& record) const = 0;

 private:
  virtual void fill(Cache& cache, const Tensor& states) const = 0;
};

std::shared_ptr<Decoder> make_decoder(const ModelConfig& config);

}  // namespace sentio
