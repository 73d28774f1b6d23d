#include "execute/training/optimizer.h"

#include <sys/mman.h>

#include "textClassifierModel/runtime/profile.h"
#include "textClassifierModel/runtime/threads.h"

namespace sentio {
namespace {

// Neighbouring rows go to one thread, so that two threads do not write to one cache line.
constexpr int64_t kRowsInRun = 16;

// One thread's part of a dense tensor.
std::span<float> share_of(const Tensor& tensor, int64_t thread, int64_t threads) {
  auto* const data = tensor.data_ptr<float>();
  return {data + tensor.numel() * thread / threads, data + tensor.numel() * (thread + 1) / threads};
}

}  // namespace

Tensor untouched_zeros_like(const Tensor& tensor) {
  if (!tensor.is_cpu()) return at::zeros_like(tensor);
  const size_t size = tensor.nbytes() + 1;
  void* const pages = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return at::from_blob(pages, tensor.sizes(), [size](void* start) { ::munmap(start, size); }, at::kFloat);
}

void GradientSum::add(const Tensor& batch_loss, const std::vector<Tensor>& gradients) {
  const Timed timed("optimizer");
  loss = loss.defined() ? loss + batch_loss : batch_loss;
  pieces.resize(gradients.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto& gradient = gradients[i];
    if (gradient.is_sparse()) {
      pieces[i].push_back(gradient);
    } else if (pieces[i].empty()) {
      pieces[i].push_back(gradient.contiguous());
    } else {
      pieces[i].front().add_(gradient);
    }
  }
}

Tensor loss_of(const std::vector<GradientSum>& sums) {
  Tensor loss = sums.front().loss;
  for (const auto& sum : std::span(sums).subspan(1)) loss = loss + sum.loss;
  return loss;
}

std::vector<Tensor> pieces_of(const std::vector<GradientSum>& sums, size_t parameter) {
  std::vector<Tensor> pieces;
  for (const auto& sum : sums) std::ranges::copy(sum.pieces[parameter], std::back_inserter(pieces));
  return pieces;
}

std::pair<Tensor, Tensor> entries_of(const std::vector<Tensor>& pieces) {
  std::vector<Tensor> rows;
  std::vector<Tensor> gradients;
  for (const Tensor& piece : pieces) {
    rows.push_back(piece._indices()[0]);
    gradients.push_back(piece._values());
  }
  return {at::cat(rows), at::cat(gradients)};
}

AdamW::AdamW(const std::vector<TrainableParameter>& trainable, const TrainingConfig& config)
    : weight_decay_(config.weight_decay), l2_penalty_(config.l2_penalty), clip_norm_(config.clip_norm) {
  for (const auto& [name, value, rate_factor] : trainable) {
    parameters_.push_back({name, value, untouched_zeros_like(value), untouched_zeros_like(value), rate_factor});
  }
}

std::vector<std::pair<std::string, Tensor>> AdamW::parameters() const {
  std::vector<std::pair<std::string, Tensor>> all;
  all.reserve(parameters_.size());
  for (const auto& parameter : parameters_) all.emplace_back(parameter.name, parameter.value);
  return all;
}

Tensor AdamW::update(const std::vector<GradientSum>& sums, double rate, int64_t step) {
  const Timed timed("optimizer");
  if (!sums.front().loss.is_cpu()) return update_on_gpu(sums, rate, step);
  const int64_t threads = free_threads();
  std::vector<std::vector<Tensor>> pieces(parameters_.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    pieces[i] = pieces_of(sums, i);
    Parameter& parameter = parameters_[i];
    if (pieces[i].front().is_sparse()) {
      parameter.touched.resize(threads);
      parameter.place_of_row.resize(parameter.value.size(0), -1);
    } else {
      parameter.gradient = pieces[i].front();
    }
  }

  std::vector<double> squares(threads);
  parallel_each(threads, [&](int64_t thread) {
    for (size_t i = 0; i < pieces.size(); ++i) {
      const auto sum = parameters_[i].gradient.defined() ? sum_dense : sum_rows;
      squares[thread] += sum(parameters_[i], pieces[i], thread, threads);
    }
  });
  const double norm = std::sqrt(std::reduce(squares.begin(), squares.end()));

  const double second_correction = std::sqrt(1 - std::pow(kBeta2, step));
  parallel_each(threads, [&](int64_t thread) {
    for (auto& parameter : parameters_) {
      const double own_rate = rate * parameter.rate_factor;
      const kernels::AdamStep adam{
          .grad_scale = static_cast<float>(clip_norm_ > 0 && norm > clip_norm_ ? clip_norm_ / norm : 1),
          .beta1 = kBeta1,
          .beta2 = kBeta2,
          .epsilon = static_cast<float>(kEpsilon * second_correction),
          .step_size = static_cast<float>(own_rate * second_correction / (1 - std::pow(kBeta1, step))),
          .l2_slope = static_cast<float>(2 * l2_penalty_),
          .shrink = static_cast<float>(parameter.value.dim() > 1 ? 1 - rate * weight_decay_ : 1)};
      apply(parameter, adam, thread, threads);
    }
  });
  for (auto& parameter : parameters_) parameter.gradient.reset();
  return at::scalar_tensor(norm);
}

double AdamW::sum_dense(Parameter& parameter, const std::vector<Tensor>& pieces, int64_t thread, int64_t threads) {
  const auto sum = share_of(parameter.gradient, thread, threads);
  for (const auto& piece : std::span(pieces).subspan(1)) {
    kernels::add_to(sum.data(), share_of(piece, thread, threads).data(), std::ssize(sum));
  }
  return kernels::sum_of_squares(sum.data(), std::ssize(sum));
}

double AdamW::sum_rows(Parameter& parameter, const std::vector<Tensor>& pieces, int64_t thread, int64_t threads) {
  auto& [rows, gradients] = parameter.touched[thread];
  rows.clear();
  gradients.clear();
  const int64_t width = parameter.value.size(1);
  for (const auto& piece : pieces) {
    const auto indices = piece._indices().contiguous();
    const auto values = piece._values().contiguous();
    const auto* entry = values.const_data_ptr<float>();
    for (const int64_t row : std::span(indices.const_data_ptr<int64_t>(), indices.numel())) {
      const float* const gradient = entry;
      entry += width;
      if (row / kRowsInRun % threads != thread) continue;
      if (int32_t& place = parameter.place_of_row[row]; place < 0) {
        place = static_cast<int32_t>(rows.size());
        rows.push_back(row);
        gradients.insert(gradients.end(), gradient, gradient + width);
      } else {
        kernels::add_to(&gradients[place * width], gradient, width);
      }
    }
  }
  for (const int64_t row : rows) parameter.place_of_row[row] = -1;
  return kernels::sum_of_squares(gradients.data(), std::ssize(gradients));
}

void AdamW::apply(Parameter& parameter, const kernels::AdamStep& step, int64_t thread, int64_t threads) {
  auto* const first = parameter.first.data_ptr<float>();
  auto* const second = parameter.second.data_ptr<float>();
  auto* const value = parameter.value.data_ptr<float>();
  const auto update_run = [&](const float* gradient, int64_t start, int64_t count) {
    kernels::adam(step, gradient, first + start, second + start, value + start, count);
  };
  if (parameter.gradient.defined()) {
    const auto share = share_of(parameter.gradient, thread, threads);
    update_run(share.data(), share.data() - parameter.gradient.data_ptr<float>(), std::ssize(share));
    return;
  }
  const auto& [rows, gradients] = parameter.touched[thread];
  const int64_t width = parameter.value.size(1);
  for (size_t i = 0; i < rows.size(); ++i) update_run(&gradients[i * width], rows[i] * width, width);
}

NamedTensors AdamW::moments() const {
  NamedTensors moments;
  for (const auto& parameter : parameters_) {
    moments[parameter.name + ".first_moment"] = parameter.first;
    moments[parameter.name + ".second_moment"] = parameter.second;
  }
  return moments;
}

}  // namespace sentio
