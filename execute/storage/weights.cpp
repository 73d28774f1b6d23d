#include "execute/storage/weights.h"

#include "getConfig/input_error.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {
namespace {

// A smaller or narrower matrix would gain nothing from int8 or from packing, and a head's last layer would lose.
bool is_large(const Tensor& weight) {
  return weight.dim() == 2 && weight.numel() >= 16384 && std::min(weight.size(0), weight.size(1)) >= 32;
}

ops::NumberType number_type_of(Precision precision) {
  if (precision == Precision::kInt8) return ops::NumberType::kInt8;
  return precision == Precision::kBf16 ? ops::NumberType::kBf16 : ops::NumberType::kFp32;
}

// In floats. Those that the file has as such are not copied.
Tensor take(NamedTensors& stored, const std::string& name, at::IntArrayRef shape, const Path& source) {
  require_tensor(stored, name, shape, source);
  const Tensor tensor = std::move(stored.extract(name).mapped());
  if (tensor.scalar_type() != at::kChar) return tensor.to(at::kFloat).contiguous();
  return tensor.to(at::kFloat).mul_(require_tensor(stored, name + ".scale", {shape[0], 1}, source));
}

}  // namespace

NamedTensors tensors_to_store(const Model& model) {
  NamedTensors tensors = model.classifier->weights();
  if (model.precision != Precision::kInt8) return tensors;
  for (const auto& [name, weight] : model.classifier->weights()) {
    if (!is_large(weight)) continue;
    const Tensor scale = weight.abs().amax(1, /*keepdim=*/true).clamp_min(1e-30) / 127;
    tensors[name + ".scale"] = scale;
    tensors[name] = (weight / scale).round_().to(at::kChar);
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
    for (const auto& name : names.at(item.key())) parts.push_back(take(stored, name, shape, source));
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
    if (is_wanted(name)) weight.copy_(take(stored, name, weight.sizes(), source));
  }
}

}  // namespace sentio
