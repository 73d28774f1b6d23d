#include "execute/storage/weights.h"

#include "getConfig/input_error.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {
namespace {

ops::NumberType number_type_of(Precision precision) {
  if (precision == Precision::kInt8) return ops::NumberType::kInt8;
  return precision == Precision::kBf16 ? ops::NumberType::kBf16 : ops::NumberType::kFp32;
}

}  // namespace

bool is_large(const Tensor& weight) {
  return weight.dim() == 2 && weight.numel() >= 16384 && std::min(weight.size(0), weight.size(1)) >= 32;
}

void add_in_int8(NamedTensors& stored, const std::string& name, const Tensor& matrix) {
  const Tensor scale = matrix.abs().amax(1, /*keepdim=*/true).clamp_min(1e-30) / 127;
  stored[name + ".scale"] = scale;
  stored[name] = (matrix / scale).round_().to(at::kChar);
}

Tensor take_in_fp32(NamedTensors& stored, const std::string& name, at::IntArrayRef shape, const Path& source) {
  require_tensor(stored, name, shape, source);
  const Tensor tensor = std::move(stored.extract(name).mapped());
  if (tensor.scalar_type() != at::kChar) return tensor.to(at::kFloat).contiguous();
  const Tensor scale = require_tensor(stored, name + ".scale", {shape[0], 1}, source);
  stored.erase(name + ".scale");
  return tensor.to(at::kFloat).mul_(scale);
}

NamedTensors tensors_to_store(const Model& model) {
  NamedTensors tensors = model.classifier->weights();
  if (model.precision != Precision::kInt8) return tensors;
  for (const auto& [name, weight] : model.classifier->weights()) {
    if (is_large(weight)) add_in_int8(tensors, name, weight);
  }
  return tensors;
}

void load_weights(Classifier& classifier, NamedTensors stored, const Path& source, const LoadOptions& options) {
  if (!options.only_predicts) {
    load_some_weights(classifier, std::move(stored), source, [](const auto& /*name*/) { return true; });
    return;
  }
  const auto device = current_device().place;
  const StoredNames names = classifier.names_in_file();
  const auto modules = classifier.named_modules("", /*include_self=*/false);
  for (const auto& item : classifier.named_parameters()) {
    const Tensor& parameter = item.value().requires_grad_(false);
    auto shape = parameter.sizes().vec();
    shape[0] /= std::ssize(names.at(item.key()));
    std::vector<Tensor> parts;
    for (const auto& name : names.at(item.key())) parts.push_back(take_in_fp32(stored, name, shape, source));
    const auto is_finite = [](const Tensor& part) { return part.sum().isfinite().item<bool>(); };
    if (options.checks_weights && !std::ranges::all_of(parts, is_finite)) {
      throw InputError("{} holds weights that are not numbers; train the model again", source.string());
    }

    const auto* owner = modules.find(item.key().substr(0, item.key().rfind('.')));
    auto* linear = owner ? (*owner)->as<LinearLayer>() : nullptr;
    if (linear && is_large(parameter) && device.is_cpu()) {
      linear->type = number_type_of(options.precision);
      linear->packed = ops::pack(parts, linear->type);
      parameter.set_data(torch::empty({0}));
    } else {
      const bool stays_in_file = options.maps_file && is_large(parameter) && parts.size() == 1;
      parameter.set_data((stays_in_file ? parts[0] : torch::cat(parts)).to(device));
    }
  }
}

void load_some_weights(Classifier& classifier, NamedTensors stored, const Path& source,
                       const std::function<bool(const std::string&)>& is_wanted) {
  for (const auto& [name, weight] : classifier.weights()) {
    if (is_wanted(name)) weight.copy_(take_in_fp32(stored, name, weight.sizes(), source));
  }
}

}  // namespace sentio
