find_package(CLI11 REQUIRED)

sentio_module(app
  cli/arguments.cpp cli/console.cpp cli/printing.cpp cli/verbs.cpp
  web/api.cpp web/background.cpp web/batcher.cpp web/guard.cpp web/http.cpp web/metrics.cpp web/routes.cpp
  web/served_model.cpp web/server.cpp web/workbench_review.cpp web/workbench_table.cpp)
target_link_libraries(app PUBLIC execute PRIVATE CLI11::CLI11)
target_compile_definitions(app PRIVATE SENTIO_VERSION="${PROJECT_VERSION}")

add_executable(sentio cli/main.cpp)
target_link_libraries(sentio PRIVATE app)
set_target_properties(sentio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS sentio)
