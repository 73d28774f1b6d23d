#pragma once

// LibTorch defines a CHECK of its own, which aborts. This puts back Catch2's, whichever was included first.
#include <c10/util/Logging.h>

#undef CHECK
#include <catch2/catch_test_macros.hpp>

#undef CHECK
#define CHECK(...) INTERNAL_CATCH_TEST("CHECK", Catch::ResultDisposition::ContinueOnFailure, __VA_ARGS__)
