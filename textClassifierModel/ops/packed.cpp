#include <sys/mman.h>

#include "textClassifierModel/ops/fused.h"

namespace sentio::ops {
namespace {

// Zeros, in huge pages where the system has them: prediction streams through all the weights for every batch.
std::shared_ptr<float> allocate(int64_t count) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t size = count * sizeof(float) + kHugePage;
  void* const pages = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  void* start = pages;
  size_t space = size;
  std::align(kHugePage, count * sizeof(float), start, space);
  ::madvise(start, count * sizeof(float), MADV_HUGEPAGE);
  return {static_cast<float*>(start), [pages, size](float* /*start*/) { ::munmap(pages, size); }};
}

}  // namespace

std::shared_ptr<const Packed> pack(const std::vector<Tensor>& parts, NumberType type) {
  const int64_t depth = parts.front().size(1);
  const int64_t width = kernels::panel_width();
  const int64_t panel_size = width * (kernels::words_in(depth, type) + 2);
  const int64_t panels_in_part = (parts.front().size(0) + width - 1) / width;
  auto packed = std::make_shared<Packed>(allocate(panel_size * panels_in_part * std::ssize(parts)));
  packed->panels.resize(panels_in_part * parts.size());
  parallel_each(std::ssize(packed->panels), [&](int64_t index) {
    const Tensor& part = parts[index / panels_in_part];
    const int64_t row = index % panels_in_part * width;
    const int64_t columns = std::min(width, part.size(0) - row);
    float* const weights = packed->memory.get() + index * panel_size;
    kernels::pack_panel(matrix(part).from(row, 0), columns, depth, type, weights);
    packed->panels[index] = {weights, index / panels_in_part * part.size(0) + row, columns};
  });
  return packed;
}

std::array<Affine, 2> Affine::split(int64_t first_outputs) const {
  const std::array sizes{first_outputs, bias.size(0) - first_outputs};
  const auto biases = bias.split(sizes);
  if (!packed) {
    const auto weights = weight.split(sizes);
    return {{{weights[0], biases[0], {}, type}, {weights[1], biases[1], {}, type}}};
  }
  const auto first = std::make_shared<Packed>(packed->memory);
  const auto rest = std::make_shared<Packed>(*first);
  for (kernels::Panel panel : packed->panels) {
    if (panel.first_column < first_outputs) {
      first->panels.push_back(panel);
    } else {
      panel.first_column -= first_outputs;
      rest->panels.push_back(panel);
    }
  }
  return {{{{}, biases[0], first, type}, {{}, biases[1], rest, type}}};
}

Tensor packed_linear(const Tensor& x, const Affine& map, std::optional<Activation> activation) {
  const Timed timed("linear, packed", 2.0 * static_cast<double>(x.numel() * map.bias.size(0)));
  const auto rows = with_dense_rows(x);
  auto out = staggered(x.size(0), map.bias.size(0), x);
  const kernels::PackedProduct whole{matrix(rows), map.packed->panels, floats(out), out.stride(0), x.size(0),
                                     x.size(1),    floats(map.bias),   map.type,    activation};
  if (x.size(0) == 0) return out;
  parallel_for(std::ssize(whole.panels), 1, [&](int64_t begin, int64_t end) {
    kernels::PackedProduct part = whole;
    part.panels = whole.panels.subspan(begin, end - begin);
    kernels::multiply_packed(part);
  });
  return out;
}

}  // namespace sentio::ops
