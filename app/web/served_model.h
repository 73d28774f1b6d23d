#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include <nlohmann/json.hpp>

#include "app/output/format.h"

namespace sentio {

// One model, as it was loaded. Requests hold on to it, so a newer one can take its place at any time.
struct LoadedModel {
  std::unique_ptr<const Predictor> predictor;
  std::unique_ptr<const Format> format;
  nlohmann::json report;  // null if it has none
  int64_t version = 0;    // counts the models that this server has had
};

// The model of a folder, loaded again whenever its files change. One that fails to load leaves the last in place.
class ServedModel {
 public:
  // Throws InputError if there is no sound model, unless a run is training the first one.
  ServedModel(Path name, const InferenceConfig& config);

  // Null until there is one.
  std::shared_ptr<const LoadedModel> current() const;

  // The same, but throws Refusal.
  std::shared_ptr<const LoadedModel> require() const;

  // Why the folder's newest model is not the one served; empty if it is.
  std::string problem() const;

  // The lines of metrics.jsonl and their age in seconds, if they are newer than the model; otherwise null.
  nlohmann::json training() const;

  std::string id() const;

 private:
  std::shared_ptr<const LoadedModel> load() const;
  void reload(const std::string& files, std::string& loaded_files);
  void watch(const std::stop_token& stop, std::string loaded_files);

  Path name_;
  InferenceConfig config_;
  mutable std::mutex mutex_;
  std::shared_ptr<const LoadedModel> current_;
  std::string problem_;
  std::jthread watcher_;
};

}  // namespace sentio
