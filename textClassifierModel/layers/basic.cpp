#include "textClassifierModel/layers/basic.h"

namespace sentio {

void Layer::initialise() {
  for (const auto& weight : parameters(/*recurse=*/false)) {
    if (weight.dim() == 1) continue;
    const double bound = 1 / std::sqrt(weight.size(1));
    weight.detach().uniform_(-bound, bound);
  }
}

std::shared_ptr<AffineLayer> make_linear(int64_t in, int64_t out) {
  return std::make_shared<LinearLayer>(torch::empty({out, in}), torch::zeros({out}));
}

std::shared_ptr<AffineLayer> make_output_layer(int64_t in, int64_t out) {
  auto layer = make_linear(in, out);
  layer->stays_fp32 = true;
  return layer;
}

std::shared_ptr<AffineLayer> make_norm(int64_t width) {
  return std::make_shared<AffineLayer>(torch::ones({width}), torch::zeros({width}));
}

Tensor sinusoids(int64_t length, int64_t width) {
  std::vector<float> codes(length * width);
  for (int64_t column = 0; column < width; ++column) {
    const double frequency = std::pow(10000.0, -static_cast<double>(column - column % 2) / static_cast<double>(width));
    for (int64_t position = 0; position < length; ++position) {
      const double angle = static_cast<double>(position) * frequency;
      codes[position * width + column] = static_cast<float>(column % 2 == 0 ? std::sin(angle) : std::cos(angle));
    }
  }
  return as_tensor(codes).view({length, width});
}

}  // namespace sentio
