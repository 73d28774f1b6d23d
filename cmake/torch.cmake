# LibTorch, as the target libtorch. Its own CMake package asks for the CUDA compiler when it is a CUDA build; sentio
# compiles no CUDA, so it needs only the headers and the libraries.
find_path(TORCH_CONFIG_DIR TorchConfigVersion.cmake PATH_SUFFIXES share/cmake/Torch Torch REQUIRED)
block(PROPAGATE torch_root)
  include(${TORCH_CONFIG_DIR}/TorchConfigVersion.cmake)
  if(PACKAGE_VERSION VERSION_LESS 2.11)
    message(FATAL_ERROR "${TORCH_CONFIG_DIR} has LibTorch ${PACKAGE_VERSION}, and sentio needs 2.11 or later")
  endif()
  get_filename_component(torch_root ${TORCH_CONFIG_DIR}/../../.. ABSOLUTE)
endblock()

add_library(libtorch INTERFACE)
target_include_directories(libtorch SYSTEM INTERFACE ${torch_root}/include ${torch_root}/include/torch/csrc/api/include)
# libtorch.so has no symbols, but it is what loads the CUDA kernels.
target_link_libraries(libtorch INTERFACE
  "-Wl,--push-state,--no-as-needed,${torch_root}/lib/libtorch.so,--pop-state"
  ${torch_root}/lib/libtorch_cpu.so ${torch_root}/lib/libc10.so)
