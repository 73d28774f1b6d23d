#pragma once

#include "textClassifierModel/heads/head.h"

namespace sentio {

// The parts that a blueprint calls for. Each registers its parameters with `owner`.
std::unique_ptr<Backbone> make_backbone(const Blueprint& blueprint, torch::nn::Module& owner);
std::unique_ptr<Reader> make_reader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner);
std::unique_ptr<Head> make_head(const Blueprint& blueprint, size_t field, const Reader& reader,
                                torch::nn::Module& owner);

// Whether it is a pretrained encoder under the very layers that transformers gives it for whole texts.
bool has_standard_head(const Blueprint& blueprint);

}  // namespace sentio
