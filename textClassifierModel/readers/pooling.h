#pragma once

#include "textClassifierModel/layers/attention_score.h"
#include "textClassifierModel/readers/reader.h"

namespace sentio {

// Pools each text's states, over all its windows.
class PoolingReader : public Reader {
 public:
  PoolingReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Features read(const PackedBatch& batch) const override;
  Features read_long_text(const PackedBatch& text) const override;
  int64_t width() const override { return backbone().width(); }

 protected:
  Tensor pool(const Tensor& states, const Tensor& offsets) const;

 private:
  PooledPart pool_part(const Tensor& states) const;

  Pooling pooling_;
  std::shared_ptr<AttentionPooling> attention_;  // with Pooling::kAttention
};

// Joins the mean of a target's own states to its text's, pooled with more weight near the target.
class TargetPoolingReader : public PoolingReader {
 public:
  using PoolingReader::PoolingReader;

  Features read(const PackedBatch& batch) const override;
  int64_t width() const override { return 2 * backbone().width(); }
};

}  // namespace sentio
