cmake_minimum_required(VERSION 4.4)
project(sentio VERSION 0.5.0 LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}, and sentio needs 16 or later")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")  # runs as fast, and builds sooner
add_compile_options($<$<CONFIG:>:-O2>)  # inside a project that names no build type
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_INSTALL_LIBDIR lib)
option(SENTIO_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
include(cmake/module.cmake)

# Each module can include those before it, and no other.
add_subdirectory(getConfig)
add_subdirectory(data_util)
add_subdirectory(textClassifierModel)
add_subdirectory(execute)
add_subdirectory(app)
include(cmake/package.cmake)

if(SENTIO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_executable(make_adapter EXCLUDE_FROM_ALL tools/make_adapter.cpp)  # for tools/make_starter
  target_link_libraries(make_adapter PRIVATE execute textClassifierModel)
endif()
