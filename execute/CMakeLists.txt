include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  web_templates/* train_data/reviews_*.csv train_data/starter/*.safetensors config.ini)

find_package(Boost REQUIRED CONFIG COMPONENTS url)

set(torchless_sources ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  runtime/machine.cpp runtime/thread_count.cpp hub/hub_hosts.cpp
  prediction/calibration.cpp prediction/explain.cpp prediction/prediction.cpp
  storage/pickle.cpp storage/publication.cpp storage/seen_texts.cpp storage/starter.cpp storage/workspace.cpp
  reports/extraction_score.cpp reports/findings.cpp reports/label_report.cpp reports/metrics.cpp reports/report.cpp
  reports/report_page.cpp reports/span_report.cpp reports/target_tally.cpp reports/verdict.cpp
  tasks/label_scorer.cpp tasks/label_task.cpp tasks/model_predictor.cpp tasks/scorer.cpp tasks/span_scorer.cpp
  tasks/load_predictor.cpp tasks/starter_predictor.cpp tasks/task.cpp
  training/plan.cpp training/run_identity.cpp training/setup.cpp
  jobs/assess.cpp jobs/audit.cpp jobs/compress.cpp jobs/distillation_data.cpp jobs/encoder_choice.cpp
  jobs/evaluate.cpp jobs/init.cpp jobs/open_job.cpp jobs/predict.cpp jobs/replacement.cpp jobs/review_rule.cpp
  jobs/train.cpp)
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
  prediction/attention_map.cpp prediction/batches.cpp prediction/logits.cpp prediction/model.cpp
  storage/hugging_face.cpp storage/model_folder.cpp storage/safetensors.cpp storage/torch_file.cpp storage/weights.cpp
  storage/adapter.cpp tasks/extraction_task.cpp
  training/checkpoints.cpp training/create_model.cpp training/cross_validation.cpp training/exchange.cpp
  training/fit.cpp training/gradients.cpp training/optimizer.cpp training/optimizer_on_gpu.cpp training/trainer.cpp
  jobs/distil.cpp)
target_link_libraries(execute PUBLIC data_util PRIVATE textClassifierModel Boost::url ${hub_libraries})
target_precompile_headers(execute REUSE_FROM textClassifierModel)
set_source_files_properties(${torchless_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
