#include "execute/jobs/compress.h"

#include <spdlog/spdlog.h>

#include "execute/jobs/distil.h"
#include "execute/jobs/distillation_data.h"
#include "execute/reports/report.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// What the two models are compared on.
class Trial {
 public:
  Trial(const Path& name, const Model& model, const Config& config) {
    if (model.config.finds_targets()) {
      if (config.student != "none" || !config.valid_data.empty()) {
        throw InputError(
            "an extractor is compressed to int8 alone, with no student or --valid-data; `evaluate` scores the result");
      }
      return;
    }
    if (config.valid_data.empty()) prepared_ = data_of(name, config);
    if (!config.valid_data.empty()) {
      owned_ = read_examples(model, config.valid_data, config);
      rows = owned_.rows;
      title = config.valid_data.front().string();
    } else if (prepared_) {
      rows = prepared_->test.empty() ? prepared_->valid : prepared_->test;
      title = prepared_->test.empty() ? "its training's valid split" : "its training's test split";
    } else if (!config.texts.empty()) {
      constexpr size_t kEvery = 20;
      constexpr size_t kMost = 1000;
      size_t seen = 0;
      owned_ = read_lessons(model, config, [&](const Example&) {
        ++seen;
        return seen % kEvery == 0 && seen <= kEvery * kMost;
      });
      rows = owned_.rows;
      title = "some of the texts, held out";
      has_labels = false;
    }
  }

  Examples rows;
  std::string title;
  bool has_labels = true;

 private:
  // The npz beside the model, if the model was trained on that.
  static std::unique_ptr<Dataset> data_of(const Path& name, const Config& config) try {
    auto data = std::make_unique<Dataset>(config.npz_data.empty() ? working_directory_for(name) / "prepared.npz"
                                                                  : config.npz_data);
    const bool is_its_own =
        read_json(model_file(name, "report.json")).value("/run/data"_json_pointer, "") == data->content_hash();
    return is_its_own ? std::move(data) : nullptr;
  } catch (const InputError&) {
    return nullptr;
  }

  OwnedExamples owned_;
  std::unique_ptr<Dataset> prepared_;
};

int64_t size_of(const Path& name, const Model& model) {
  const auto find = files_of_model(name);
  const auto weights = find("model.safetensors");
  auto bytes = static_cast<int64_t>(fs::file_size(weights ? *weights : find("pytorch_model.bin").value_or("")));
  if (model.ngrams) bytes += static_cast<int64_t>(fs::file_size(model_file(name, "ngrams.npz")));
  for (const auto& [file, content] : model.tokenizer->files) bytes += std::ssize(content);
  return bytes;
}

Outcomes measure(const Predictor& predictor, const Trial& trial, Compression::Figures& figures) {
  if (trial.rows.empty()) return {};
  predictor.logits(Examples{trial.rows.front()});  // the first call pays for memory
  const auto start = std::chrono::steady_clock::now();
  const auto logits = predictor.logits(trial.rows);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  figures.texts_per_second = static_cast<double>(trial.rows.size()) / taken.count();
  auto outcomes = outcomes_of(predictor, logits, trial.rows);
  if (trial.has_labels) figures.accuracy = summarise(outcomes, predictor.model().labels.size()).accuracy;
  return outcomes;
}

void check_request(const Path& name, const Config& config) {
  std::error_code absent;
  if (config.out.empty()) throw InputError("name the new model's folder with --out");
  if (fs::equivalent(name, config.out, absent)) throw InputError("--out is the model's own folder; name another");
  if (!config.overwrite && read_report(config.out).contains("run")) {
    throw InputError("{} holds a model that `sentio train` wrote; name another folder, or pass --overwrite",
                     config.out.string());
  }
  if (config.student != "none" && config.texts.empty())
    throw InputError("a student learns from texts; name them with --texts");
  if (config.student == "none" && config.precision != "auto" && config.precision != "int8") {
    throw InputError("that would change nothing; set --precision int8, or --student small");
  }
}

Model smaller_model(const Path& name, const Config& config, const Trial& trial, const Path& checkpoints,
                    const TrainHooks& hooks) {
  if (config.student == "none") return load_model(name);
  // Bytes change few of a teacher's answers, and it gives them three times as fast.
  const Predictor teacher(load_model(name, {.only_predicts = true, .int8 = true, .maps_file = true}));
  Model student = distil(teacher, config, trial.rows, checkpoints, hooks);
  if (trial.has_labels && !trial.rows.empty())
    student.calibration = calibrate(Predictor(student).logits(trial.rows), trial.rows);
  return student;
}

void remove_student_checkpoints(const Path& folder) {
  for (const Path& checkpoint : checkpoints_in(folder)) fs::remove_all(checkpoint);
  for (const Path& file : Paths(fs::directory_iterator(folder), {})) {
    if (file.filename().string().starts_with("teacher-") && file.extension() == ".npz") fs::remove(file);
  }
  std::error_code holds_other_files;
  fs::remove(folder, holds_other_files);
  fs::remove(folder.parent_path(), holds_other_files);
}

}  // namespace

Compression compress(const Path& name, const Config& config, const TrainHooks& hooks) {
  check_request(name, config);
  Config as_stored = config;
  as_stored.precision = "auto";
  if (config.student == "none") as_stored.device = "cpu";  // which is where int8 runs
  const Predictor original = open_predictor(name, as_stored);
  const Trial trial(name, original.model(), config);
  const Workspace workspace(config.out, working_directory_for(config.out));

  Compression result;
  result.rows = std::ssize(trial.rows);
  result.scored_on = trial.title;
  result.before.bytes = size_of(name, original.model());
  const Outcomes before = measure(original, trial, result.before);
  Model smaller = smaller_model(name, config, trial, workspace.checkpoints(), hooks);
  smaller.is_int8 = config.precision == "auto" || config.precision == "int8";
  workspace.publish([&](const Path& folder) {
    save_model(smaller, folder);
    const SeenTexts seen(name);
    seen.save(folder);
    const Predictor stored(load_for_prediction(folder, as_stored, /*maps_file=*/false));
    result.after.bytes = size_of(folder, stored.model());
    const Outcomes after = measure(stored, trial, result.after);
    for (size_t i = 0; i < after.size(); ++i) result.agreement += after[i].predicted == before[i].predicted ? 1 : 0;
    result.agreement /= static_cast<double>(std::max<size_t>(1, after.size()));
    if (result.after.accuracy)
      write_report(make_report(after, smaller.labels, seen, Path(trial.title).filename().string()), folder);
  });
  if (config.student != "none") remove_student_checkpoints(workspace.checkpoints());
  spdlog::info("Saved the model in {}", config.out.string());
  return result;
}

}  // namespace sentio
