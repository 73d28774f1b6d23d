include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp web_templates/* train_data/reviews_*.csv config.ini)

set(torchless_sources ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  assess.cpp audit.cpp compress.cpp evaluate.cpp init.cpp machine.cpp predict.cpp replacement.cpp thread_count.cpp
  train.cpp compression/texts.cpp
  prediction/answer.cpp prediction/calibration.cpp prediction/explain.cpp
  pretrained/encoder_choice.cpp pretrained/hub_hosts.cpp pretrained/pickle.cpp
  reports/extraction_score.cpp reports/findings.cpp reports/marked_texts.cpp reports/metrics.cpp reports/report.cpp
  reports/report_page.cpp reports/target_tally.cpp reports/verdict.cpp
  storage/publication.cpp storage/seen_texts.cpp storage/workspace.cpp
  training/plan.cpp training/run_identity.cpp training/validation.cpp)
option(SENTIO_HUB "Download models from the Hugging Face Hub; needs libcurl and OpenSSL" ON)
if(SENTIO_HUB)
  find_package(CURL REQUIRED)
  find_package(OpenSSL REQUIRED)
  list(APPEND torchless_sources pretrained/download.cpp pretrained/http.cpp pretrained/hub.cpp pretrained/hub_cache.cpp
    pretrained/hub_settings.cpp)
  set(hub_libraries CURL::libcurl OpenSSL::Crypto)
else()
  list(APPEND torchless_sources pretrained/no_hub.cpp)
endif()

sentio_module(execute ${torchless_sources}
  model.cpp compression/distil.cpp prediction/attention_map.cpp prediction/batches.cpp prediction/extraction.cpp
  prediction/predictor.cpp
  storage/model_folder.cpp storage/safetensors.cpp storage/weights.cpp
  pretrained/hugging_face.cpp pretrained/torch_file.cpp
  training/checkpoints.cpp training/cross_validation.cpp training/exchange.cpp training/fit.cpp
  training/gradients.cpp training/optimizer.cpp training/optimizer_on_gpu.cpp training/trainer.cpp)
target_link_libraries(execute PUBLIC data_util PRIVATE textClassifierModel ${hub_libraries})
target_precompile_headers(execute REUSE_FROM textClassifierModel)
set_source_files_properties(${torchless_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
