#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>

namespace sentio::test {

// A new folder that goes away with the test.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "sentio-XXXXXX";
    REQUIRE(::mkdtemp(pattern.data()) != nullptr);
    folder_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    auto path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

 private:
  std::filesystem::path folder_;
};

inline std::filesystem::path project_file(std::string_view name) {
  return std::filesystem::path(SENTIO_SOURCE_DIR) / name;
}

// A file of the benchmark data. Without it the test is skipped, except in CI.
inline std::filesystem::path shared_file(std::string_view name) {
  auto path = project_file("../shared/data") / name;
  if (std::filesystem::exists(path)) return path;
  if (std::getenv("CI")) FAIL("CI needs " << path);  // NOLINT(concurrency-mt-unsafe): no test sets the environment
  SKIP("needs " << path);
}

}  // namespace sentio::test
