#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "getConfig/config.h"
#include "textClassifierModel/kernels/kernels.h"

namespace sentio {

// Before the model_type of a model in int8, so that transformers refuses it and does not take its bytes for weights.
inline constexpr std::string_view kInt8Prefix = "sentio-int8-";

// How one family of Hugging Face models differs from the others.
struct Family {
  enum class Head : uint8_t { kTanh, kRelu, kGelu };

  std::string_view model_type;
  std::string_view prefix;      // of the encoder's tensors
  std::string_view class_name;  // with a head for whole texts
  std::string_view head_dense;
  Head head_activation;
  std::string_view head_out;
  bool positions_follow_padding = false;  // they start after the padding token's number
};

// What a model's config.json says about its encoder.
struct Architecture {
  // Throws InputError for another family, or for an option that would change the answers and that we lack.
  explicit Architecture(nlohmann::json stored);

  nlohmann::json json;
  const Family* family = nullptr;
  ModelConfig config;  // the sizes; sentence_size is the longest window
  kernels::Activation activation = kernels::Activation::kGelu;
  double epsilon = 1e-12;
  int64_t vocabulary_size = 0;
  int64_t embedding_width = 0;
  int64_t positions = 0;
  int64_t first_position = 0;
  int64_t token_types = 0;
  int64_t task_types = 0;
};

}  // namespace sentio
