#include "data_util/io/hash.h"

#include <fstream>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "data_util/io/random.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace fs = std::filesystem;
namespace {

uint64_t hash_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}; check its permissions", path.string());
  std::vector<char> block(1 << 16);
  uint64_t hash = 0;
  for (;;) {
    file.read(block.data(), std::ssize(block));
    const auto count = static_cast<size_t>(file.gcount());
    if (count == 0) break;
    hash = mix(hash, hash_bytes({block.data(), count}));
  }
  return hash;
}

}  // namespace

uint64_t hash_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

uint64_t hash_text(std::string_view text) {
  return hash_bytes(trim(text));
}

uint64_t hash_path(const fs::path& path) {
  if (fs::is_regular_file(path)) return hash_file(path);
  if (!fs::exists(path)) throw InputError("{}: no such file or folder", path.string());
  if (!fs::is_directory(path)) throw InputError("{} can be read only once; save it as a file first", path.string());
  uint64_t sum = 0;  // a folder lists its files in any order
  for (const auto& entry : fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
    if (!entry.is_regular_file()) continue;
    sum += mix(hash_bytes(entry.path().lexically_relative(path).string()), hash_file(entry.path()));
  }
  return sum;
}

}  // namespace sentio
