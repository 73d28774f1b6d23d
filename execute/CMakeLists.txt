find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_web_templates(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

set(torchless_sources ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  assess.cpp audit.cpp evaluate.cpp machine.cpp predict.cpp
  prediction/calibration.cpp prediction/explain.cpp
  pretrained/download.cpp pretrained/encoder_choice.cpp pretrained/http.cpp pretrained/hub.cpp pretrained/pickle.cpp
  reports/findings.cpp reports/metrics.cpp reports/report.cpp reports/report_page.cpp
  training/plan.cpp training/run_identity.cpp)
sentio_module(execute ${torchless_sources}
  model.cpp train.cpp prediction/predictor.cpp
  storage/model_folder.cpp storage/safetensors.cpp
  pretrained/hugging_face.cpp pretrained/torch_file.cpp
  training/checkpoints.cpp training/cross_validation.cpp training/optimizer.cpp training/trainer.cpp)
target_link_libraries(execute PUBLIC data_util PRIVATE textClassifierModel CURL::libcurl OpenSSL::Crypto)
target_precompile_headers(execute REUSE_FROM textClassifierModel)
set_source_files_properties(${torchless_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
