#pragma once

#include <array>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include "textClassifierModel/kernels/kernels.h"

namespace sentio {

// The sizes of a pretrained encoder, and the options of its layers.
struct EncoderShape {
  int width = 0;
  int layers = 0;
  int heads = 0;
  int feed_forward_width = 0;
  kernels::Activation activation = kernels::Activation::kGelu;
  double norm_epsilon = 1e-12;
  int vocabulary_size = 0;
  int embedding_width = 0;
  int positions = 0;
  int first_position = 0;
  int token_types = 0;  // 0 if it has no such table
  int task_types = 0;   // likewise

  int longest_window() const { return positions - first_position; }
};

// Where transformers stores the parts of layer N: under `stack`.N.
struct LayerNames {
  std::string_view stack;
  std::array<std::string_view, 3> query_key_value;
  std::string_view attention_out;
  std::string_view attention_norm;
  std::string_view up;
  std::string_view down;
  std::string_view feed_forward_norm;
};

// The head that transformers puts on an encoder for whole texts: a dense layer, an activation, an output layer.
struct StandardHead {
  enum class Activation : uint8_t { kTanh, kRelu, kGelu };

  std::string_view dense;
  Activation activation;
  std::string_view out;
};

// All that sets one family of Hugging Face models apart.
struct Family {
  std::string_view model_type;
  std::string_view class_name;  // as in BertForSequenceClassification
  std::string_view prefix;      // of the encoder's tensors
  LayerNames layer;
  StandardHead head;
  EncoderShape (*read_shape)(const nlohmann::json& config);  // from config.json; throws InputError
};

// Each stands in the file of its name, and is listed in architecture.cpp.
Family bert_family();
Family distilbert_family();
Family electra_family();
Family ernie_family();
Family roberta_family();
Family xlm_roberta_family();

// For read_shape. These throw InputError for a value that we cannot use.
int read_size(const nlohmann::json& config, const char* key, int most, int fallback = 0);
kernels::Activation read_activation(const nlohmann::json& config, const char* key);

}  // namespace sentio
