#include "app/web/served_model.h"

#include <condition_variable>
#include <fstream>

#include <malloc.h>
#include <spdlog/spdlog.h>

#include "app/web/background.h"
#include "app/web/http.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/tasks/load_predictor.h"
#include "execute/tasks/task.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr auto kLookEvery = std::chrono::milliseconds(300);

json report_in(const Path& folder, Unit unit) {
  json report = read_report(folder, unit);
  if (report.empty()) return nullptr;
  report.erase("run");
  return report;
}

// A second pool of threads would make every pool sleep between ops.
void use_one_thread() {
  use_cores({.threads = 1});
}

// Returns early if it is told to stop.
void sleep_for(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

ServedModel::ServedModel(Path name, const InferenceConfig& config) : name_(std::move(name)), config_(config) {
  // With its "./", a folder that moves away is not taken for a name on the Hub.
  if (fs::is_directory(name_) && !name_.native().starts_with("./")) name_ = "." / name_;
  use_machine(config_.machine);
  use_one_thread();
  auto files = state_of_model_files(name_);
  if (fs::exists(model_file(name_, "config.json")) || !is_in_use(name_)) {
    current_ = load();
  } else {
    spdlog::info("{} is being trained; its model is served as soon as it is ready", name_.string());
  }
  if (fs::is_directory(name_))
    watcher_ = std::jthread([this, files](const std::stop_token& stop) { watch(stop, files); });
}

std::shared_ptr<const LoadedModel> ServedModel::load() const {
  // Not mapped, so that writing over the file harms nothing.
  auto predictor = load_predictor(name_, config_, /*maps_file=*/false);
  predictor->predict(std::array{Query{"a", {0, 1}}});  // which throws if its scores are not numbers
  const Schema schema = predictor->schema();
  const auto last = current();
  return std::make_shared<LoadedModel>(std::move(predictor), make_format(schema), report_in(name_, schema.unit),
                                       last ? last->version + 1 : 1);
}

// Files that are still being written, before the load or during it, may be parts of two models.
void ServedModel::watch(const std::stop_token& stop, std::string loaded_files) {
  lower_priority();
  use_one_thread();
  std::string last_seen = loaded_files;
  for (sleep_for(kLookEvery, stop); !stop.stop_requested(); sleep_for(kLookEvery, stop)) {
    const std::string files = state_of_model_files(name_);
    const bool is_settled = files == last_seen;
    last_seen = files;
    if (is_settled && files != loaded_files) reload(files, loaded_files);
  }
}

void ServedModel::reload(const std::string& files, std::string& loaded_files) {
  std::shared_ptr<const LoadedModel> fresh;
  std::string problem;
  try {
    fresh = load();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  if (state_of_model_files(name_) != files) return;
  loaded_files = files;
  if (fresh) {
    spdlog::info("Serving the new model in {}", name_.string());
  } else {
    spdlog::warn("The new model is refused, and the old one stays: {}", problem);
  }
  {
    const std::scoped_lock lock(mutex_);
    if (fresh) std::swap(current_, fresh);
    problem_ = problem;
  }
  fresh.reset();
  ::malloc_trim(0);
}

std::shared_ptr<const LoadedModel> ServedModel::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

std::shared_ptr<const LoadedModel> ServedModel::require() const {
  if (auto model = current()) return model;
  throw Refusal(error_response(503, "Unhealthy", "the first model is still being trained"));
}

std::string ServedModel::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

json ServedModel::training() const {
  std::error_code absent;
  const auto written = fs::last_write_time(name_ / kMetricsFile, absent);
  if (absent || written <= fs::last_write_time(model_file(name_, "config.json"), absent)) return nullptr;
  json curves = json::array();
  std::ifstream file(name_ / kMetricsFile);
  for (std::string line; std::getline(file, line);) {
    if (auto figures = json::parse(line, nullptr, /*allow_exceptions=*/false); figures.is_object())
      curves.push_back(figures);
  }
  const auto age = std::chrono::duration_cast<std::chrono::seconds>(fs::file_time_type::clock::now() - written);
  return {{"curves", curves}, {"seconds_ago", age.count()}};
}

std::string ServedModel::id() const {
  std::error_code absent;
  const Path folder = fs::canonical(name_, absent);
  return (absent ? name_ : folder.filename()).string();
}

}  // namespace sentio
