# Small programs that bench/run times. Each is built only when asked for.
function(probe name)
  add_executable(${name} EXCLUDE_FROM_ALL probes/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

find_package(hwy REQUIRED)
probe(bare_torch libtorch)
probe(peak_flops hwy::hwy)
probe(predict_texts execute)
probe(read_rows data_util)
target_include_directories(peak_flops PRIVATE .)
