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
sentio_tests(data_util nlohmann_json::nlohmann_json)
