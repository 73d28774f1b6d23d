#include "execute/storage/torch_file.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <ATen/ATen.h>

#include "data_util/io/files.h"
#include "execute/storage/pickle.h"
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

// The entries of torch.save's zip, by their names under its one folder. They are never compressed, so each is a part
// of the file; LibTorch's own reader would allocate whatever size an entry claims.
std::map<std::string, std::string_view> entries_of(std::string_view zip) {
  const auto field = [&](size_t start, size_t width) { return Unpickler(zip.substr(start)).take_number(width); };
  const size_t end_record = zip.rfind("PK\5\6");
  if (end_record == std::string_view::npos) throw std::runtime_error("it is cut short");
  if (zip.size() >= UINT32_MAX) throw std::runtime_error("it is over 4 GB; save it as safetensors");
  std::map<std::string, std::string_view> entries;
  for (size_t at = field(end_record + 16, 4); zip.substr(at).starts_with("PK\1\2");) {
    if (field(at + 10, 2) != 0) throw std::runtime_error("it is compressed, unlike what torch.save writes");
    const auto name = zip.substr(at + 46, field(at + 28, 2));
    const size_t header = field(at + 42, 4);
    const size_t start = header + 30 + field(header + 26, 2) + field(header + 28, 2);
    entries.emplace(name.substr(name.find('/') + 1), Unpickler(zip.substr(start)).take(field(at + 24, 4)));
    at += 46 + name.size() + field(at + 30, 2) + field(at + 32, 2);
  }
  return entries;
}

NamedTensors read_zipped(std::string_view bytes) {
  const auto entries = entries_of(bytes);
  size_t taken = 0;
  const auto record = [&](const std::string& name) {
    if (!entries.contains(name)) throw std::runtime_error("it lacks " + name);
    taken += entries.at(name).size();
    if (taken > bytes.size()) throw std::runtime_error("its entries overlap");
    return entries.at(name);
  };
  Unpickler reader(record("data.pkl"));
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
    const at::ScalarType type = types.at(key->text);
    const std::string_view data = reader.take(count * c10::elementSize(type));
    storages[key->text] = elements_of(data, type);
  }
  NamedTensors tensors;
  for (const auto& [name, stored] : stored_tensors) tensors[name] = stored.view_of(storages.at(stored.key()));
  return tensors;
}

}  // namespace

NamedTensors read_torch_file(const Path& path) {
  const MappedFile file(path);
  try {
    return file.bytes().starts_with("PK\3\4") ? read_zipped(file.bytes()) : read_legacy(file.bytes());
  } catch (const c10::Error& error) {
    throw InputError("cannot read the weights in {}: {}", path.string(), error.what_without_backtrace());
  } catch (const std::exception& error) {
    throw InputError("cannot read the weights in {}: {}", path.string(), error.what());
  }
}

}  // namespace sentio
