#include "execute/training/setup.h"

#include "execute/prediction/model.h"
#include "textClassifierModel/kernels/kernels.h"

namespace sentio {
namespace {

// A smaller model spends too little of its time in products to gain from bf16.
constexpr int64_t kFewestWeightsForBf16 = 250'000;

bool starts_in_bf16(const Config& config, bool is_pretrained) {
  if (config.precision == Precision::kFp32 || config.precision == Precision::kBf16) {
    return config.precision == Precision::kBf16;
  }
  const bool is_large = config.has_encoder_layers() && weights_in_layers(config) >= kFewestWeightsForBf16;
  return (is_pretrained || is_large) && kernels::has_fast_bf16();
}

}  // namespace

TrainingSetup::TrainingSetup(const Config& config, EncoderChoice chosen)
    : model(config),
      training(config),
      choice(std::move(chosen)),
      seed(config.seed),
      is_width_given(config.given.contains("embedding_size")),
      uses_bf16(starts_in_bf16(config, is_pretrained())) {}

}  // namespace sentio
