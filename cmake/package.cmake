# What `cmake --install` puts in place: the programs, and the library as a CMake package.
include(CMakePackageConfigHelpers)

set(programs sentio)
if(SENTIO_MPI)
  list(APPEND programs sentio-mpi)
endif()
# Otherwise CMake pads their search path with an empty entry, and they would load libraries from the current folder.
set_target_properties(${programs} sentio_library PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS ${programs})
install(TARGETS sentio_library EXPORT sentio FILE_SET HEADERS)
install(EXPORT sentio FILE sentioConfig.cmake NAMESPACE sentio:: DESTINATION lib/cmake/sentio)
write_basic_package_version_file(sentioConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sentioConfigVersion.cmake DESTINATION lib/cmake/sentio)
