include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp web_templates/* train_data/reviews_*.csv config.ini)

set(torchless_sources ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  jobs/assess.cpp jobs/audit.cpp jobs/compress.cpp jobs/evaluate.cpp jobs/init.cpp runtime/machine.cpp jobs/predict.cpp jobs/replacement.cpp runtime/thread_count.cpp
  jobs/train.cpp jobs/distillation_data.cpp
  prediction/answer.cpp prediction/calibration.cpp prediction/explain.cpp
  jobs/encoder_choice.cpp hub/hub_hosts.cpp storage/pickle.cpp
  reports/extraction_score.cpp reports/findings.cpp reports/marked_texts.cpp reports/metrics.cpp reports/report.cpp
  reports/report_page.cpp reports/target_tally.cpp reports/verdict.cpp
  storage/publication.cpp storage/seen_texts.cpp storage/workspace.cpp
  training/plan.cpp training/run_identity.cpp training/validation.cpp)
option(SENTIO_HUB "Download models from the Hugging Face Hub; needs libcurl and OpenSSL" ON)
if(SENTIO_HUB)
  find_package(CURL REQUIRED)
  find_package(OpenSSL REQUIRED)
  list(APPEND torchless_sources hub/download.cpp hub/http.cpp hub/hub.cpp hub/hub_cache.cpp
    hub/hub_settings.cpp)
  set(hub_libraries CURL::libcurl OpenSSL::Crypto)
else()
  list(APPEND torchless_sources hub/no_hub.cpp)
endif()

sentio_module(execute ${torchless_sources}
  prediction/model.cpp jobs/distil.cpp prediction/attention_map.cpp prediction/batches.cpp prediction/extraction.cpp
  prediction/predictor.cpp
  storage/model_folder.cpp storage/safetensors.cpp storage/weights.cpp
  storage/hugging_face.cpp storage/torch_file.cpp
  training/checkpoints.cpp training/cross_validation.cpp training/exchange.cpp training/fit.cpp
  training/gradients.cpp training/optimizer.cpp training/optimizer_on_gpu.cpp training/trainer.cpp)
target_link_libraries(execute PUBLIC data_util PRIVATE textClassifierModel ${hub_libraries})
target_precompile_headers(execute REUSE_FROM textClassifierModel)
set_source_files_properties(${torchless_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
