find_package(Catch2 3 REQUIRED)
include(Catch)

# One program for each folder here, on the modules that follow its name.
function(sentio_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE .)
  target_compile_definitions(${folder}_tests PRIVATE SENTIO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} Catch2::Catch2WithMain)
  catch_discover_tests(${folder}_tests TEST_PREFIX "${folder}: " DISCOVERY_MODE PRE_TEST ${where})
endfunction()

set(where PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)  # most tests are of the CPU, and expect its exact sums
sentio_tests(getConfig getConfig)
sentio_tests(data_util data_util)
target_compile_definitions(data_util_tests PRIVATE $<$<BOOL:${SENTIO_RICH_FORMATS}>:SENTIO_RICH_FORMATS>)
sentio_tests(textClassifierModel textClassifierModel)
sentio_tests(execute execute textClassifierModel)
target_sources(execute_tests PRIVATE fuzz/targets.cpp)
sentio_tests(app app sentio_library)
set(where "")
sentio_tests(device execute textClassifierModel)

# fuzz/run builds this with Clang. It takes the parsers of weights alone, as the rest of their module is slow to build.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp
  ../execute/storage/pickle.cpp ../execute/storage/torch_file.cpp ../execute/storage/safetensors.cpp)
set_target_properties(fuzzer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(fuzzer PRIVATE ${PROJECT_BINARY_DIR}/include/execute)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzzer PRIVATE data_util libtorch)

# The model's tests again, over kernels built with the address and undefined-behaviour sanitizers. .ci/run runs it.
file(GLOB kernels ${PROJECT_SOURCE_DIR}/textClassifierModel/kernels/*.cpp)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_executable(sanitized_tests EXCLUDE_FROM_ALL ${kernels} $<TARGET_OBJECTS:textClassifierModel_tests>)
set_target_properties(sanitized_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(sanitized_tests PRIVATE -O0 ${sanitizers})
target_link_options(sanitized_tests PRIVATE ${sanitizers})
target_link_libraries(sanitized_tests PRIVATE textClassifierModel Catch2::Catch2WithMain)

add_test(NAME "end to end" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/run $<TARGET_FILE:sentio>)
set_tests_properties("end to end" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 3600 ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
