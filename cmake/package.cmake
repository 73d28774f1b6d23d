# What `cmake --install` puts in place: the programs, and the library as a CMake package.
include(CMakePackageConfigHelpers)

install(TARGETS sentio)
if(SENTIO_MPI)
  install(TARGETS sentio-mpi)
endif()
install(TARGETS sentio_library EXPORT sentio FILE_SET HEADERS)
install(EXPORT sentio FILE sentioConfig.cmake NAMESPACE sentio:: DESTINATION lib/cmake/sentio)
write_basic_package_version_file(sentioConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/sentioConfigVersion.cmake DESTINATION lib/cmake/sentio)
