#include "simulated_gpu.h"

#include <atomic>

#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/FakeGuardImpl.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>
#include <torch/library.h>

namespace sentio::test {
namespace {

using at::Tensor;
using Stack = torch::jit::Stack;

constexpr auto kKind = c10::DeviceType::PrivateUse1;
constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

std::atomic<int64_t> waits = 0;
thread_local int ops_under_way = 0;  // whose copies are only the simulation's

std::string faulty_op;
std::optional<double> fault_factor;

void apply_fault(const c10::OperatorHandle& op, Stack& stack) {
  if (op.schema().name() != faulty_op) return;
  TORCH_CHECK(fault_factor, "CUDA error: no kernel image is available for execution on the device\nMore advice");
  auto& result = stack[stack.size() - op.schema().returns().size()];
  result.toTensor().mul_(*fault_factor);
}

struct Memory : at::Allocator {
  at::DataPtr allocate(size_t size) override {
    void* const bytes = c10::alloc_cpu(size);
    return {bytes, bytes, &c10::free_cpu, {kKind, 0}};
  }
  void copy_data(void* to, const void* from, size_t size) const override { default_copy_data(to, from, size); }
};

struct Hooks : at::PrivateUse1HooksInterface {
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
};

Memory memory;

Tensor empty(at::IntArrayRef size, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
             std::optional<at::Device> /*device*/, std::optional<bool> /*pinned*/,
             std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(size, &memory, kKeys, type.value_or(at::kFloat), format);
}

Tensor empty_strided(at::IntArrayRef size, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                     std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                     std::optional<bool> /*pinned*/) {
  return at::detail::empty_strided_generic(size, strides, &memory, kKeys, type.value_or(at::kFloat));
}

Tensor copy(const Tensor& from, const Tensor& to, bool is_queued) {
  if (ops_under_way == 0 && (to.is_cpu() || (from.is_cpu() && !is_queued))) ++waits;
  const auto seen_by_cpu = [](const Tensor& x) {
    return at::from_blob(x.data_ptr(), x.sizes(), x.strides(), x.scalar_type());
  };
  if (to.numel() > 0) seen_by_cpu(to).copy_(seen_by_cpu(from));
  return to;
}

Tensor copy_and_resize(const Tensor& from, const Tensor& to) {
  return test::copy(from, to.resize_(from.sizes()), /*is_queued=*/true);
}

void run_on_cpu(const c10::OperatorHandle& op, Stack* stack) {
  const std::string& name = op.schema().name();
  for (const auto* waiting :
       {"aten::_local_scalar_dense", "aten::nonzero", "aten::repeat_interleave", "aten::masked_select"}) {
    if (name == waiting) ++waits;
  }
  for (const auto& argument : torch::jit::last(*stack, op.schema().arguments().size())) {
    std::vector<Tensor> tensors = argument.isTensorList() ? argument.toTensorVector() : std::vector<Tensor>();
    if (argument.isTensor()) tensors.push_back(argument.toTensor());
    for (const Tensor& x : tensors) TORCH_CHECK(!x.defined() || !x.is_cpu() || x.dim() == 0, name, " mixes devices");
  }
  {
    ++ops_under_way;
    const auto finish = c10::make_scope_exit([] { --ops_under_way; });
    at::native::cpu_fallback(op, stack);
  }
  apply_fault(op, *stack);
}

// For ops that only arrange memory, whose code for the CPU serves any device.
template <c10::DispatchKey Key>
void run_as(const c10::OperatorHandle& op, Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(Key), stack);
}

// By its documentation, a text at a time.
void flash_attention(const c10::OperatorHandle& op, Stack* stack) {
  const Stack arguments = torch::jit::pop(*stack, op.schema().arguments().size());
  const auto runs = [&](size_t input, size_t offsets, size_t longest) {
    const Tensor& x = arguments[input].toTensor();
    const Tensor& starts = arguments[offsets].toTensor();
    TORCH_CHECK(x.scalar_type() == at::kBFloat16 && x.size(2) % 8 == 0 && x.stride(2) == 1);
    TORCH_CHECK(starts.scalar_type() == at::kInt && !starts.is_cpu());
    const auto lengths = at::from_blob(starts.data_ptr(), starts.sizes(), at::kInt).diff().to(at::kLong);
    TORCH_CHECK(lengths.max().item<int64_t>() == arguments[longest].toInt());
    return x.to(at::kFloat)
        .transpose(0, 1)
        .split({lengths.const_data_ptr<int64_t>(), static_cast<size_t>(lengths.size(0))}, 1);
  };
  const std::array parts{runs(0, 3, 5), runs(1, 4, 6), runs(2, 4, 6)};
  std::vector<Tensor> results;
  for (size_t text = 0; text < parts[0].size(); ++text) {
    auto scores = parts[0][text].matmul(parts[1][text].transpose(1, 2)) * arguments[10].toDouble();
    if (arguments[8].toBool())
      scores = scores + at::full_like(scores, -INFINITY).triu(scores.size(2) - scores.size(1) + 1);
    results.push_back(scores.softmax(2).matmul(parts[2][text]).transpose(0, 1));
  }
  torch::jit::push(*stack, at::cat(results).to(at::kBFloat16), Tensor(), Tensor(), Tensor(), Tensor());
  apply_fault(op, *stack);
}

torch::Library& kernels_for(const char* space, c10::DispatchKey key) {
  static std::deque<torch::Library> libraries;
  return libraries.emplace_back(torch::Library::IMPL, space, key, __FILE__, __LINE__);
}

}  // namespace

void simulate_gpu() {
  if (c10::is_privateuse1_backend_registered()) return;
  using Key = c10::DispatchKey;
  using torch::CppFunction;
  static const c10::impl::FakeGuardImpl<kKind> guard;
  static Hooks hooks;
  c10::register_privateuse1_backend("simulated");
  c10::impl::registerDeviceGuard(kKind, &guard);
  at::RegisterPrivateUse1HooksInterface(&hooks);

  auto& dense = kernels_for("aten", Key::PrivateUse1);
  dense.impl("empty.memory_format", empty).impl("empty_strided", empty_strided);
  dense.impl("_copy_from", copy).impl("_copy_from_and_resize", copy_and_resize);
  dense.impl("_has_compatible_shallow_copy_type", [](const Tensor&, const Tensor&) { return true; });  // as CUDA has
  for (const auto* name : {"as_strided", "view", "_reshape_alias", "resize_"}) {
    dense.impl(name, CppFunction::makeFromBoxedFunction<run_as<Key::CPU>>());
  }
  kernels_for("aten", Key::AutogradPrivateUse1)
      .impl("_flash_attention_forward", CppFunction::makeFromBoxedFunction<flash_attention>());
  kernels_for("_", Key::PrivateUse1).fallback(CppFunction::makeFromBoxedFunction<run_on_cpu>());
  kernels_for("_", Key::SparsePrivateUse1).fallback(CppFunction::makeFromBoxedFunction<run_as<Key::SparseCPU>>());
}

int64_t waits_for_simulated_gpu() {
  return waits;
}

GpuFault::GpuFault(std::string op, std::optional<double> factor) {
  faulty_op = std::move(op);
  fault_factor = factor;
}

GpuFault::~GpuFault() {
  faulty_op.clear();
}

}  // namespace sentio::test
