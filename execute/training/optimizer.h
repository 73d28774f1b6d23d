#pragma once

#include "execute/storage/safetensors.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/kernels/kernels.h"

namespace sentio {

// Zeros that take up no memory until they are written. Most rows of a pretrained encoder's table never are.
Tensor untouched_zeros_like(const Tensor& tensor);

// The gradients of the batches that one thread has run.
class GradientSum {
 public:
  // In the order of AdamW::parameters.
  void add(const Tensor& batch_loss, const std::vector<Tensor>& gradients);

  Tensor loss;
  // For each parameter: the sum so far or, for a table, each batch's sparse gradient.
  std::vector<std::vector<Tensor>> pieces;
};

Tensor loss_of(const std::vector<GradientSum>& sums);
std::vector<Tensor> pieces_of(const std::vector<GradientSum>& sums, size_t parameter);
// Of sparse gradients, end to end: the rows [N], and their gradients [N, D].
std::pair<Tensor, Tensor> entries_of(const std::vector<Tensor>& pieces);

// AdamW with clipping, in two passes over the gradients. A table's row is updated only when a batch touches it.
class AdamW {
 public:
  AdamW(const std::vector<TrainableParameter>& trainable, const TrainingConfig& config);

  // `step` counts from 1. Returns the gradient's norm. If that is not finite, the weights are not to be used.
  Tensor update(const std::vector<GradientSum>& sums, double rate, int64_t step);

  // Those that it updates, by name.
  std::vector<std::pair<std::string, Tensor>> parameters() const;

  // The optimizer's own tensors, named after their parameters.
  NamedTensors moments() const;

 private:
  static constexpr float kBeta1 = 0.9F, kBeta2 = 0.999F, kEpsilon = 1e-8F;

  // The rows of a table that one thread looks after and that this step touched.
  struct TouchedRows {
    std::vector<int64_t> rows;
    std::vector<float> gradients;
  };

  struct Parameter {
    std::string name;
    Tensor value, first, second;
    double rate_factor = 1;
    Tensor gradient = {};                    // of a dense one, in this step
    std::vector<TouchedRows> touched = {};   // of a table, by thread
    std::vector<int32_t> place_of_row = {};  // in its TouchedRows, or -1
    Tensor row_sums = {};                    // of a table on a GPU: zeros between steps
  };

  Tensor update_on_gpu(const std::vector<GradientSum>& sums, double rate, int64_t step);

  // Each of these does one thread's share. The first two return its sum of squares.
  static double sum_dense(Parameter& parameter, const std::vector<Tensor>& pieces, int64_t thread, int64_t threads);
  static double sum_rows(Parameter& parameter, const std::vector<Tensor>& pieces, int64_t thread, int64_t threads);
  static void apply(Parameter& parameter, const kernels::AdamStep& step, int64_t thread, int64_t threads);

  std::vector<Parameter> parameters_;
  double weight_decay_;
  double l2_penalty_;
  double clip_norm_;
};

}  // namespace sentio
