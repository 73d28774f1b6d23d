#include "data_util/io/npz.h"

#include <bit>
#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "getConfig/input_error.h"

namespace sentio {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kLocalSignature = "PK\3\4", kDirectorySignature = "PK\1\2", kSuffix = ".npy";
constexpr uint16_t kZip64Version = 45, kZip64Field = 1, kEarliestDosDate = 0x21;
constexpr uint32_t kSeeZip64 = 0xFFFFFFFF;
constexpr size_t kLocalHeaderSize = 30, kLocalExtraSize = 20, kNpyPrefixSize = 10, kAlignment = 64;

// The bytes of the fields, each as wide as its type.
std::string record(const auto&... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof(fields)), ...);
  return bytes;
}

template <typename Field>
Field field_at(std::string_view bytes, size_t offset) {
  Field field{};
  if (offset < bytes.size()) bytes.copy(reinterpret_cast<char*>(&field), sizeof(field), offset);
  return field;
}

uint32_t checksum_of(std::string_view bytes, uint32_t so_far = 0) {
  return bytes.empty() ? so_far : crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// Padded so that the data, which follows it, is aligned when the header is written at `offset`.
std::string npy_header(char kind, size_t width, uint64_t count, uint64_t offset) {
  auto fields = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},), }}", kind, width, count);
  const size_t padding = kAlignment - 1 - (offset + kNpyPrefixSize + fields.size()) % kAlignment;
  fields.append(padding, ' ');
  fields += '\n';
  return "\x93NUMPY" + record(uint8_t{1}, uint8_t{0}, static_cast<uint16_t>(fields.size())) + fields;
}

}  // namespace

void NpzWriter::Entry::measure(std::string_view bytes) {
  size += bytes.size();
  checksum = checksum_of(bytes, checksum);
}

void NpzWriter::begin(std::string_view name, char kind, size_t width, Entry data) {
  const std::string file_name = fmt::format("{}{}", name, kSuffix);
  const uint64_t start = written_;
  const auto header =
      npy_header(kind, width, data.size / width, start + kLocalHeaderSize + file_name.size() + kLocalExtraSize);
  const uint64_t size = header.size() + data.size;
  const uint32_t checksum = crc32_combine(checksum_of(header), data.checksum, static_cast<z_off_t>(data.size));
  // Version, flags, method, time, date, checksum, two sizes, the name's length.
  const auto common = record(kZip64Version, uint16_t{0}, uint16_t{0}, uint16_t{0}, kEarliestDosDate, checksum,
                             kSeeZip64, kSeeZip64, static_cast<uint16_t>(file_name.size()));
  write(std::string(kLocalSignature) + common + record(uint16_t{kLocalExtraSize}) + file_name +
        record(kZip64Field, uint16_t{16}, size, size) + header);
  // Then the lengths of the extra field and the comment, the disk, two sets of attributes, the entry's offset.
  directory_ += std::string(kDirectorySignature) + record(kZip64Version) + common +
                record(uint16_t{28}, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, kSeeZip64) + file_name +
                record(kZip64Field, uint16_t{24}, size, size, start);
  ++entries_;
}

void NpzWriter::add_text(std::string_view name, std::string_view text) {
  add<uint8_t>(name, {reinterpret_cast<const uint8_t*>(text.data()), text.size()});
}

void NpzWriter::write(std::string_view bytes) {
  file_.write(bytes);
  written_ += bytes.size();
}

void NpzWriter::commit() {
  const uint64_t directory_start = written_;
  write(directory_);
  const uint64_t end_start = written_;
  // The Zip64 end record, the pointer to it, and the classic end record that defers to it.
  write("PK\6\6" + record(uint64_t{44}, kZip64Version, kZip64Version, uint32_t{0}, uint32_t{0}, entries_, entries_,
                          uint64_t{directory_.size()}, directory_start));
  write("PK\6\7" + record(uint32_t{0}, end_start, uint32_t{1}));
  write("PK\5\6" + record(uint32_t{0}, kSeeZip64, kSeeZip64, kSeeZip64, uint16_t{0}));
  file_.commit();
}

NpzReader::NpzReader(const std::filesystem::path& path) : path_(path), file_(path) {
  std::string_view rest = file_.bytes();
  while (rest.starts_with(kLocalSignature)) {
    const size_t name_size = field_at<uint16_t>(rest, 26);
    const size_t start = kLocalHeaderSize + name_size + kLocalExtraSize;
    const auto size = field_at<uint64_t>(rest, start - sizeof(uint64_t));
    if (start > rest.size() || size > rest.size() - start || name_size < kSuffix.size()) break;
    const auto entry = rest.substr(start, size);
    const size_t header_size = kNpyPrefixSize + field_at<uint16_t>(entry, kNpyPrefixSize - sizeof(uint16_t));
    if (header_size > size || checksum_of(entry) != field_at<uint32_t>(rest, 14)) break;
    if ((entry.data() + header_size - file_.bytes().data()) % kAlignment != 0) break;
    arrays_.emplace(rest.substr(kLocalHeaderSize, name_size - kSuffix.size()), entry.substr(header_size));
    rest.remove_prefix(start + size);
  }
  if (!rest.starts_with(kDirectorySignature))
    throw InputError("{} is damaged, or sentio did not write it", path.string());
}

std::string_view NpzReader::text(const std::string& name) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) throw InputError("{} has no array {}", path_.string(), name);
  return found->second;
}

}  // namespace sentio
