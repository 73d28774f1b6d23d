#include "execute/training/exchange.h"

#include "textClassifierModel/runtime/profile.h"

namespace sentio {
namespace {

std::span<float> floats_in(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

}  // namespace

GradientSum GradientExchange::sum(const std::vector<GradientSum>& own) {
  const Timed timed("exchange of gradients");
  GradientSum total;
  total.pieces.resize(own.front().pieces.size());
  sum_dense(own, total);
  for (size_t i = 0; i < total.pieces.size(); ++i) {
    if (total.pieces[i].empty()) total.pieces[i] = gather_rows(pieces_of(own, i));
  }
  ++steps_;
  return total;
}

void GradientExchange::sum_dense(const std::vector<GradientSum>& own, GradientSum& total) {
  std::vector<int64_t> sizes{1};
  for (const auto& pieces : own.front().pieces) sizes.push_back(pieces[0].is_sparse() ? 0 : pieces[0].numel());
  const Tensor loss = loss_of(own);
  if (!buffer_.defined()) buffer_ = loss.new_empty({std::reduce(sizes.begin(), sizes.end())});
  const auto parts = buffer_.split(sizes);
  total.loss = parts[0][0].copy_(loss);
  for (size_t i = 0; i < total.pieces.size(); ++i) {
    const auto pieces = pieces_of(own, i);
    if (pieces[0].is_sparse()) continue;
    total.pieces[i] = {parts[i + 1].view_as(pieces[0]).copy_(pieces[0])};
    for (const Tensor& piece : std::span(pieces).subspan(1)) total.pieces[i][0].add_(piece);
  }
  const auto on_cpu = buffer_.cpu();
  group_.all_reduce(floats_in(on_cpu));
  buffer_.copy_(on_cpu);
  bytes_ += static_cast<int64_t>(on_cpu.nbytes());
}

// A message is the numbers of the rows, and then their gradients.
std::vector<Tensor> GradientExchange::gather_rows(const std::vector<Tensor>& own) {
  const Tensor& like = own.front();
  const auto [rows, entries] = entries_of(own);
  const auto merged = at::_sparse_coo_tensor_unsafe(rows.cpu().unsqueeze(0), entries.cpu(), like.sizes()).coalesce();
  std::string message(bytes_in(merged._indices().contiguous()));
  message += bytes_in(merged._values().contiguous());
  bytes_ += std::ssize(message);

  std::vector<Tensor> pieces;
  for (const std::string& received : group_.all_gather(message)) {
    const auto count = static_cast<int64_t>(received.size() / (sizeof(int64_t) + like.size(1) * sizeof(float)));
    const auto numbers = at::empty({1, count}, at::kLong);
    const auto gradients = at::empty({count, like.size(1)});
    received.copy(static_cast<char*>(numbers.data_ptr()), numbers.nbytes());
    received.copy(static_cast<char*>(gradients.data_ptr()), gradients.nbytes(), numbers.nbytes());
    pieces.push_back(at::_sparse_coo_tensor_unsafe(ops::to_device_of(like, numbers), ops::to_device_of(like, gradients),
                                                   like.sizes(), like.options()));
  }
  return pieces;
}

void broadcast(ProcessGroup& group, const Tensor& values) {
  const auto on_cpu = values.detach().cpu();
  group.broadcast(floats_in(on_cpu));
  if (!values.is_cpu()) values.detach().copy_(on_cpu);
}

}  // namespace sentio
