#include "execute/storage/safetensors.h"

#include <ATen/ATen.h>
#include <c10/util/safe_numerics.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "data_util/io/files.h"
#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr uint64_t kLargestHeader = 100'000'000;
constexpr std::array<std::pair<std::string_view, at::ScalarType>, 9> kTypes{{{"F64", at::kDouble},
                                                                             {"BOOL", at::kBool},
                                                                             {"F32", at::kFloat},
                                                                             {"F16", at::kHalf},
                                                                             {"BF16", at::kBFloat16},
                                                                             {"I64", at::kLong},
                                                                             {"I32", at::kInt},
                                                                             {"I8", at::kChar},
                                                                             {"U8", at::kByte}}};

// With a `file`, the pages that it reads of that do not stay in memory.
std::string checksum_of(const NamedTensors& tensors, const MappedFile* file = nullptr) {
  uint64_t sum = 0;
  for (const auto& [name, tensor] : tensors) {
    sum = mix(sum, hash_bytes(name), hash_bytes(bytes_in(tensor)));
    if (file) file->forget(bytes_in(tensor));
  }
  return fmt::format("{:016x}", sum);
}

at::Tensor view_tensor(const json& entry, std::string_view data, const std::shared_ptr<MappedFile>& file) {
  const auto* type =
      std::ranges::find(kTypes, entry.at("dtype").get<std::string>(), [](auto row) { return row.first; });
  if (type == kTypes.end()) throw std::runtime_error("its type " + entry.at("dtype").dump() + " is not supported");
  for (const char* key : {"shape", "data_offsets"}) {
    if (!std::ranges::all_of(entry.at(key), &json::is_number_unsigned))
      throw std::runtime_error("a size is not a whole number");
  }
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  const size_t width = c10::elementSize(type->second);
  uint64_t count = 0;
  if (begin > end || end > data.size()) throw std::runtime_error("it is cut short");
  const bool overflows = c10::safe_multiplies_u64(shape, &count);
  if (overflows || count > data.size() || count * width != end - begin) {
    throw std::runtime_error("a tensor's shape does not match its size");
  }
  if (count == 0) return at::empty(shape, type->second);
  // Older files do not align their tensors, which no processor that we run on minds.
  const auto bytes = data.substr(begin, end - begin);
  const auto forget = [file, bytes](void* /*start*/) {
    if (file) file->forget(bytes);
  };
  return at::from_blob(const_cast<char*>(bytes.data()), shape, forget, type->second);
}

// `file` holds the bytes, unless it is null.
NamedTensors view_tensors(std::string_view bytes, const std::shared_ptr<MappedFile>& file) {
  uint64_t header_size = 0;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&header_size), sizeof(header_size)));
  if (header_size > std::min<uint64_t>(bytes.size(), kLargestHeader)) throw std::runtime_error("it has no header");
  auto header = json::parse(bytes.substr(0, header_size));
  const auto checksum = header.value("/__metadata__/checksum"_json_pointer, "");
  header.erase("__metadata__");

  NamedTensors tensors;
  for (const auto& [name, entry] : header.items()) tensors[name] = view_tensor(entry, bytes.substr(header_size), file);
  if (!checksum.empty() && checksum != checksum_of(tensors, file.get()))
    throw std::runtime_error("its checksum is wrong");
  return tensors;
}

}  // namespace

void write_safetensors(const Path& path, const NamedTensors& tensors) {
  NamedTensors dense;
  for (const auto& [name, tensor] : tensors) dense[name] = tensor.cpu().contiguous();
  // The widest types go first, so that every tensor is aligned.
  std::vector<std::pair<std::string, at::Tensor>> in_order(dense.begin(), dense.end());
  std::ranges::stable_sort(in_order, std::greater(), [](const auto& entry) { return entry.second.element_size(); });

  json header{{"__metadata__", {{"format", "pt"}, {"checksum", checksum_of(dense)}}}};
  uint64_t offset = 0;
  for (const auto& [name, tensor] : in_order) {
    const auto* type = std::ranges::find(kTypes, tensor.scalar_type(), [](auto row) { return row.second; });
    TORCH_CHECK(type != kTypes.end(), "cannot store ", name, " of type ", tensor.scalar_type());
    const uint64_t begin = offset;
    offset += tensor.nbytes();
    header[name] = {{"dtype", type->first}, {"shape", tensor.sizes().vec()}, {"data_offsets", {begin, offset}}};
  }
  std::string text = header.dump();
  text.append(64 - (sizeof(uint64_t) + text.size()) % 64, ' ');

  AtomicFile file(path);
  file.write(bytes_of(std::array<uint64_t, 1>{text.size()}));
  file.write(text);
  for (const auto& [name, tensor] : in_order) file.write(bytes_in(tensor));
  file.commit();
}

NamedTensors read_safetensors(const Path& path) {
  const auto file = std::make_shared<MappedFile>(path);
  try {
    return view_tensors(file->bytes(), file);
  } catch (const std::exception& error) {
    throw InputError("{} is damaged: {}", path.string(), error.what());
  }
}

NamedTensors view_safetensors(std::string_view bytes) {
  return view_tensors(bytes, nullptr);
}

const at::Tensor& require_tensor(const NamedTensors& from, const std::string& name, at::IntArrayRef shape,
                                 const Path& source) {
  const auto found = from.find(name);
  if (found == from.end()) throw InputError("{} lacks the tensor {}", source.string(), name);
  if (found->second.sizes() != shape) {
    throw InputError("{}: {} has the shape {}, but the model needs {}", source.string(), name,
                     found->second.sizes().vec(), shape.vec());
  }
  return found->second;
}

}  // namespace sentio
