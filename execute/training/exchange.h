#pragma once

#include "execute/runtime/process_group.h"
#include "execute/training/optimizer.h"

namespace sentio {

// Sums a step's gradients over a process group. Dense ones travel whole, and of a table only the rows that a rank
// touched.
class GradientExchange {
 public:
  explicit GradientExchange(ProcessGroup& group) : group_(group) {}

  // Valid until the next call.
  GradientSum sum(const std::vector<GradientSum>& own);

  // This rank's mean.
  int64_t bytes_per_step() const { return bytes_ / std::max<int64_t>(1, steps_); }

 private:
  void sum_dense(const std::vector<GradientSum>& own, GradientSum& total);
  std::vector<Tensor> gather_rows(const std::vector<Tensor>& own);

  ProcessGroup& group_;
  Tensor buffer_;  // the loss and the dense gradients, end to end
  int64_t bytes_ = 0;
  int64_t steps_ = 0;
};

// Gives every rank the values of rank 0.
void broadcast(ProcessGroup& group, const Tensor& values);

}  // namespace sentio
