include(${PROJECT_SOURCE_DIR}/cmake/torch.cmake)
find_package(OpenMP REQUIRED)
find_package(hwy 1.3 REQUIRED)

set(kernel_sources
  kernels/add_norm.cpp kernels/attention.cpp kernels/cells.cpp kernels/gelu.cpp kernels/multiply.cpp
  kernels/packed.cpp kernels/rows.cpp)
set(torchless_sources ${kernel_sources} runtime/profile.cpp runtime/threads.cpp
  backbones/architecture.cpp backbones/family.cpp
  backbones/bert.cpp backbones/distilbert.cpp backbones/electra.cpp backbones/ernie.cpp backbones/roberta.cpp)
sentio_module(textClassifierModel ${torchless_sources}
  assembly.cpp classifier.cpp device_choice.cpp trial_step.cpp runtime/device.cpp
  heads/label_head.cpp heads/span_head.cpp
  readers/aen.cpp readers/first_token.cpp readers/pooling.cpp readers/rnn_attention.cpp
  backbones/backbone.cpp backbones/pretrained_encoder.cpp backbones/scratch_encoder.cpp
  layers/attention_score.cpp layers/basic.cpp layers/decoder.cpp layers/encoder.cpp
  layers/long_text.cpp layers/ngram_evidence.cpp layers/targets.cpp
  ops/add_norm.cpp ops/attention.cpp ops/bags.cpp ops/linear.cpp ops/packed.cpp ops/recur.cpp ops/reference.cpp
  ops/reference_attention.cpp)
target_link_libraries(textClassifierModel PUBLIC data_util libtorch hwy::hwy OpenMP::OpenMP_CXX)

# AVX-512 alone, with VNNI and with bf16; AVX2; the baseline; on Arm, NEON. The others would add nothing, and SVE's
# vectors cannot stand in arrays.
target_compile_definitions(textClassifierModel PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")

target_precompile_headers(textClassifierModel PRIVATE <torch/nn/module.h> <torch/csrc/autograd/custom_function.h>)
set_source_files_properties(${torchless_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# GCC's partial redundancy elimination keeps two copies of each sum, which spill and halve the speed.
set_source_files_properties(kernels/attention.cpp kernels/multiply.cpp kernels/packed.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)
