// libFuzzer's entry. SENTIO_PARSER names the parser.
#include <cstdint>
#include <cstdlib>

#include "targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const parser = std::getenv("SENTIO_PARSER");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  sentio::test::fuzz(parser ? parser : "tables", {reinterpret_cast<const char*>(data), size});
  return 0;
}
