find_package(Boost REQUIRED CONFIG COMPONENTS url)
find_package(CLI11 REQUIRED)

sentio_module(app
  cli/arguments.cpp cli/console.cpp cli/verbs.cpp
  output/format.cpp output/label_format.cpp output/prediction_writer.cpp output/summaries.cpp output/target_format.cpp
  web/api.cpp web/background.cpp web/batcher.cpp web/guard.cpp web/http.cpp web/metrics.cpp web/routes.cpp
  web/served_model.cpp web/server.cpp web/workbench_review.cpp web/workbench_score.cpp web/workbench_table.cpp)
target_link_libraries(app PUBLIC execute PRIVATE Boost::url CLI11::CLI11)
target_compile_definitions(app PRIVATE SENTIO_VERSION="${PROJECT_VERSION}")

add_executable(sentio cli/main.cpp)
target_link_libraries(sentio PRIVATE app)
set_target_properties(sentio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(MPI 4.0 QUIET COMPONENTS CXX)
option(SENTIO_MPI "Build sentio-mpi, which trains on several machines; needs MPI 4" ${MPI_FOUND})
if(SENTIO_MPI)
  add_executable(sentio-mpi cli/mpi_main.cpp)
  target_link_libraries(sentio-mpi PRIVATE app MPI::MPI_CXX)
  set_target_properties(sentio-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# Shared, so that a program which uses it need not find the libraries that it uses.
add_library(sentio_library SHARED library/sentio.cpp)
add_library(sentio::sentio ALIAS sentio_library)
target_sources(sentio_library PUBLIC FILE_SET HEADERS BASE_DIRS library/include FILES library/include/sentio/sentio.h)
target_compile_features(sentio_library INTERFACE cxx_std_17)
target_link_libraries(sentio_library PRIVATE app)
set_target_properties(sentio_library PROPERTIES
  OUTPUT_NAME sentio EXPORT_NAME sentio SOVERSION ${PROJECT_VERSION_MAJOR})
# Some linkers do not follow its own search path to those.
target_link_options(sentio_library INTERFACE LINKER:--allow-shlib-undefined)
# The program must load this C++ runtime, and not the older one that its own compiler may have.
find_library(SENTIO_CXX_RUNTIME libstdc++.so.6 NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
if(SENTIO_CXX_RUNTIME)
  target_link_libraries(sentio_library INTERFACE ${SENTIO_CXX_RUNTIME})
endif()
