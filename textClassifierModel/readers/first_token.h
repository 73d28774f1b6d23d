#pragma once

#include "textClassifierModel/backbones/family.h"
#include "textClassifierModel/readers/reader.h"

namespace sentio {

// A dense layer on each window's first token, as transformers has it for a pretrained encoder's family.
class FirstTokenReader : public Reader {
 public:
  FirstTokenReader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);

  Features read(const PackedBatch& batch) const override;
  Features read_long_text(const PackedBatch& text) const override;
  int64_t width() const override { return backbone().width(); }

  std::string head_name() const override { return "head_out"; }
  double rate_factor() const override { return 1; }  // the dense layer is often pretrained too
  void add_stored_names(StoredNames& names) const override;

 private:
  Tensor transform(const Tensor& pooled) const;

  StandardHead standard_;
  std::shared_ptr<AffineLayer> dense_;
};

}  // namespace sentio
