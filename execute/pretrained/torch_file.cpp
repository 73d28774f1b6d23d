#include "execute/pretrained/torch_file.h"

#include <ATen/ATen.h>
#include <caffe2/serialize/inline_container.h>

#include "data_util/files.h"
#include "execute/pretrained/pickle.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// A tensor is _rebuild_tensor_v2(storage, offset, shape, strides, ...), perhaps inside _rebuild_parameter. A storage
// is ("storage", type, key, device, count).
struct StoredTensor {
  explicit StoredTensor(const Pickled& value) : call(value.text.ends_with("_rebuild_parameter") ? value[0] : value) {}

  bool exists() const { return call.kind == Pickled::Kind::kCall && call.text.ends_with("_rebuild_tensor_v2"); }
  const std::string& key() const { return call[0][0][2].text; }

  at::ScalarType type() const {
    static const std::map<std::string, at::ScalarType> types{
        {"torch.FloatStorage", at::kFloat},       {"torch.HalfStorage", at::kHalf},
        {"torch.BFloat16Storage", at::kBFloat16}, {"torch.DoubleStorage", at::kDouble},
        {"torch.LongStorage", at::kLong},         {"torch.IntStorage", at::kInt},
        {"torch.ByteStorage", at::kByte},         {"torch.BoolStorage", at::kBool}};
    const auto& name = call[0][0][1].text;
    if (!types.contains(name)) throw std::runtime_error("it holds a " + name);
    return types.at(name);
  }

  // as_strided checks that the view lies within the storage.
  at::Tensor view_of(const at::Tensor& storage) const {
    const auto numbers = [](const Pickled& tuple) {
      std::vector<int64_t> all;
      all.reserve(tuple.items.size());
      for (const auto* item : tuple.items) all.push_back(item->number);
      return all;
    };
    return storage.as_strided(numbers(call[2]), numbers(call[3]), call[1].number);
  }

  const Pickled& call;
};

std::map<std::string, StoredTensor> tensors_in(const Pickled& dictionary) {
  std::map<std::string, StoredTensor> tensors;
  for (size_t i = 0; i + 1 < dictionary.items.size(); i += 2) {
    if (const StoredTensor tensor(dictionary[i + 1]); tensor.exists()) tensors.emplace(dictionary[i].text, tensor);
  }
  return tensors;
}

at::Tensor elements_of(std::string_view bytes, at::ScalarType type) {
  auto elements = at::empty({static_cast<int64_t>(bytes.size() / c10::elementSize(type))}, type);
  bytes.copy(static_cast<char*>(elements.data_ptr()), elements.nbytes());
  return elements;
}

NamedTensors read_zipped(const Path& path) {
  caffe2::serialize::PyTorchStreamReader zip(path.string());  // only unzips
  const auto record = [&](const std::string& name) {
    const auto [data, size] = zip.getRecord(name);
    return std::string(static_cast<const char*>(data.get()), size);
  };
  const auto pickle = record("data.pkl");
  Unpickler reader(pickle);
  NamedTensors storages;
  NamedTensors tensors;
  for (const auto& [name, stored] : tensors_in(reader.next())) {
    auto& storage = storages[stored.key()];
    if (!storage.defined()) storage = elements_of(record("data/" + stored.key()), stored.type());
    tensors[name] = stored.view_of(storage);
  }
  return tensors;
}

// Five pickles (a magic number, a version, facts about the system, the tensors, the storages' keys), then the storages.
NamedTensors read_legacy(std::string_view bytes) {
  constexpr auto kLowBytesOfMagic = static_cast<int64_t>(0xA86A20F9469CFC6C);
  Unpickler reader(bytes);
  if (reader.next().number != kLowBytesOfMagic) throw std::runtime_error("torch.save did not write it");
  reader.next();
  reader.next();
  const auto stored_tensors = tensors_in(reader.next());
  std::map<std::string, at::ScalarType> types;
  for (const auto& [name, stored] : stored_tensors) types[stored.key()] = stored.type();
  NamedTensors storages;
  for (const auto* key : reader.next().items) {
    const uint64_t count = std::min<uint64_t>(reader.take_number(sizeof(int64_t)), bytes.size());
    storages[key->text] = elements_of(reader.take(count * c10::elementSize(types.at(key->text))), types.at(key->text));
  }
  NamedTensors tensors;
  for (const auto& [name, stored] : stored_tensors) tensors[name] = stored.view_of(storages.at(stored.key()));
  return tensors;
}

}  // namespace

NamedTensors read_torch_file(const Path& path) {
  const MappedFile file(path);
  try {
    return file.bytes().starts_with("PK\3\4") ? read_zipped(path) : read_legacy(file.bytes());
  } catch (const c10::Error& error) {
    throw InputError("cannot read the weights in {}: {}", path.string(), error.what_without_backtrace());
  } catch (const std::exception& error) {
    throw InputError("cannot read the weights in {}: {}", path.string(), error.what());
  }
}

}  // namespace sentio
