#include "data_util/io/files.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/files.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a file changes only when its writer commits") {
  const test::Scratch scratch;
  const auto path = scratch.write("out/a.txt", "old");
  {
    AtomicFile abandoned(path);
    abandoned.write("half");
    CHECK_THROWS_WITH(AtomicFile(path), ContainsSubstring("another run is writing"));
  }
  CHECK(MappedFile(path).bytes() == "old");
  write_file(path, "new");
  CHECK(MappedFile(path).bytes() == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch / "out"), {}) == 1);
}

TEST_CASE("a missing file is named, and an empty one maps to no bytes") {
  const test::Scratch scratch;
  CHECK_THROWS_WITH(MappedFile(scratch / "none"), ContainsSubstring("none: No such file"));
  CHECK(MappedFile(scratch.write("empty", "")).bytes().empty());
}

}  // namespace
}  // namespace sentio
