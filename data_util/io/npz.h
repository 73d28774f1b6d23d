#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "data_util/io/files.h"

// NumPy's npz, for flat arrays: stored, aligned and Zip64, so that they can be mapped whatever their size. No zip
// library aligns its entries.
namespace sentio {

class NpzWriter {
 public:
  explicit NpzWriter(const std::filesystem::path& path) : file_(path) {}

  // `produce(sink)` passes the array's values to `sink` in spans. It is called twice: a zip entry starts with its
  // size and checksum, and the array need never be whole in memory.
  template <typename Value>
  void add_in_pieces(std::string_view name, const auto& produce) {
    Entry entry;
    produce([&](std::span<const Value> piece) { entry.measure(bytes_of(piece)); });
    constexpr char kIntegerKind = std::is_signed_v<Value> ? 'i' : 'u';
    begin(name, std::is_floating_point_v<Value> ? 'f' : kIntegerKind, sizeof(Value), entry);
    produce([&](std::span<const Value> piece) { write(bytes_of(piece)); });
  }

  template <typename Value>
  void add(std::string_view name, std::span<const Value> values) {
    add_in_pieces<Value>(name, [&](const auto& sink) { sink(values); });
  }

  void add_text(std::string_view name, std::string_view text);
  void commit();

 private:
  struct Entry {
    uint64_t size = 0;
    uint32_t checksum = 0;

    void measure(std::string_view bytes);
  };

  void begin(std::string_view name, char kind, size_t width, Entry data);
  void write(std::string_view bytes);

  AtomicFile file_;
  uint64_t written_ = 0;
  uint64_t entries_ = 0;
  std::string directory_;
};

// Reads what NpzWriter wrote. Anything else, or damage, throws InputError.
class NpzReader {
 public:
  explicit NpzReader(const std::filesystem::path& path);

  bool contains(const std::string& name) const { return arrays_.contains(name); }
  std::string_view text(const std::string& name) const;

  template <typename Value>
  std::span<const Value> array(const std::string& name) const {
    return values_in<Value>(text(name));
  }

  template <typename Value>
  std::vector<Value> copy(const std::string& name) const {
    const auto values = array<Value>(name);
    return {values.begin(), values.end()};
  }

 private:
  std::filesystem::path path_;
  MappedFile file_;
  std::map<std::string, std::string_view> arrays_;
};

}  // namespace sentio
