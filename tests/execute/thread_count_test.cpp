#include "execute/runtime/thread_count.h"

#include <catch2/catch_test_macros.hpp>

namespace sentio {
namespace {

TEST_CASE("ranks share out a machine's cores") {
  CoreLimits limits{.default_threads = 32, .cores_in_mask = 64, .ranks_on_mask = 4, .ranks_on_machine = 4};
  CHECK(thread_count(limits) == 8);

  SECTION("OMP_NUM_THREADS counts for each") {
    limits.default_threads = 4;
    limits.is_set_by_user = true;
    CHECK(thread_count(limits) == 4);
  }
  SECTION("a mask that they have in common is divided") {
    limits.cores_in_mask = 8;
    CHECK(thread_count(limits) == 2);
  }
  SECTION("a rank's own mask is not") {
    limits.cores_in_mask = 6;
    limits.ranks_on_mask = 1;
    CHECK(thread_count(limits) == 6);
  }
  SECTION("a container's quota is divided") {
    limits.container_cores = 12;
    CHECK(thread_count(limits) == 3);
  }
  SECTION("each gets at least one") {
    limits.container_cores = 1;
    CHECK(thread_count(limits) == 1);
  }
}

}  // namespace
}  // namespace sentio
