#pragma once

#include "textClassifierModel/readers/reader.h"

namespace sentio {

// Gives each token's state as it is, for a head that picks spans itself.
class EveryTokenReader : public Reader {
 public:
  EveryTokenReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& /*owner*/)
      : Reader(backbone), dropout_rate_(blueprint.config.dropout_rate) {}

  Features read(const PackedBatch& batch) const override {
    const ops::Dropout dropout{dropout_seeds_of(batch), site_above_encoder(kSite), dropout_rate_};
    return {ops::dropout(backbone().encode(batch).states, dropout)};
  }

  int64_t width() const override { return backbone().width(); }

 private:
  static constexpr uint32_t kSite = 1000;  // past those of the decoder

  double dropout_rate_;
};

}  // namespace sentio
