#pragma once

#include "getConfig/config.h"

namespace sentio {

// What `preset = best` and `time_budget` come to.
struct EncoderChoice {
  std::string encoder;  // empty for a model from scratch
  std::optional<int> max_steps;
};

// The settings that a model is created and trained with.
struct TrainingSetup {
  TrainingSetup(const Config& config, EncoderChoice chosen);

  bool is_pretrained() const { return !choice.encoder.empty(); }

  ModelConfig model;
  TrainingConfig training;
  EncoderChoice choice;  // in place of the two settings of those names
  int seed;
  bool is_width_given;  // by the user, and so not taken from word vectors
  bool uses_bf16;       // in the CPU's products; a GPU has its own say
};

inline EncoderChoice choice_as_given(const TrainingConfig& config) {
  return {config.encoder, config.max_steps};
}

}  // namespace sentio
