find_package(Catch2 3 REQUIRED)
include(Catch)

# One program for each module, from the files of the folder of its name.
function(sentio_tests module)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  add_executable(${module}_tests ${sources})
  target_include_directories(${module}_tests PRIVATE .)
  target_compile_definitions(${module}_tests PRIVATE SENTIO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${module}_tests PRIVATE -O0)
  target_link_libraries(${module}_tests PRIVATE ${module} Catch2::Catch2WithMain ${ARGN})
  catch_discover_tests(${module}_tests TEST_PREFIX "${module}: " DISCOVERY_MODE PRE_TEST)
endfunction()

sentio_tests(getConfig)
sentio_tests(data_util)
target_compile_definitions(data_util_tests PRIVATE $<$<BOOL:${SENTIO_RICH_FORMATS}>:SENTIO_RICH_FORMATS>)
sentio_tests(textClassifierModel)
sentio_tests(execute textClassifierModel)
sentio_tests(app)

# The model's tests again, over kernels built with the address and undefined-behaviour sanitizers. .ci/run runs it.
file(GLOB kernels ${PROJECT_SOURCE_DIR}/textClassifierModel/kernels/*.cpp)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_executable(sanitized_tests EXCLUDE_FROM_ALL ${kernels} $<TARGET_OBJECTS:textClassifierModel_tests>)
set_target_properties(sanitized_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(sanitized_tests PRIVATE -O0 ${sanitizers})
target_link_options(sanitized_tests PRIVATE ${sanitizers})
target_link_libraries(sanitized_tests PRIVATE textClassifierModel Catch2::Catch2WithMain)

add_test(NAME "end to end" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/run $<TARGET_FILE:sentio>)
set_tests_properties("end to end" PROPERTIES SKIP_RETURN_CODE 77)
