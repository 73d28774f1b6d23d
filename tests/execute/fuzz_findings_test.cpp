#include <catch2/catch_test_macros.hpp>

#include "data_util/io/files.h"
#include "fuzz/targets.h"
#include "support/files.h"

namespace sentio {
namespace {

TEST_CASE("each input that once broke a parser is now read or refused") {
  int inputs = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::project_file("tests/fuzz/findings"))) {
    const std::string name = file.path().filename();
    CAPTURE(name);
    CHECK_NOTHROW(test::fuzz(name.substr(0, name.find('-')), MappedFile(file).bytes()));
    ++inputs;
  }
  CHECK(inputs > 0);
}

}  // namespace
}  // namespace sentio
