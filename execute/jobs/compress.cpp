#include "execute/jobs/compress.h"

#include <spdlog/spdlog.h>

#include "data_util/dataset/source.h"
#include "execute/jobs/distil.h"
#include "execute/jobs/distillation_data.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "execute/tasks/model_predictor.h"
#include "execute/tasks/task.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// The rows that the two models are compared on.
struct TestSet {
  OwnedRows rows = {};
  std::string title = {};
  bool has_labels = true;
};

TestSet read_test_set(const Schema& schema, const Paths& files, const InputConfig& input) {
  TestSet set{.title = files.front().string()};
  const auto add = [&](const LabelledRow& row) {
    if (is_blank(row.text)) return false;
    set.rows.add(row);
    return true;
  };
  for (const Path& file : files) read_labelled_rows({file}, input, task_of(schema).needs_to_score(), add);
  return set;
}

// From the npz that the model was trained on; empty if that is not at hand.
TestSet held_out_in_training(const Path& name, const Path& npz) try {
  const Dataset data(npz.empty() ? working_directory_for(name) / "prepared.npz" : npz);
  const bool is_its_own = read_stored_report(name).value("/run/data"_json_pointer, "") == data.content_hash();
  if (!is_its_own || !data.has_texts()) return {};
  const bool has_test = !data.test.empty();
  TestSet set{.title = has_test ? "its training's test split" : "its training's valid split"};
  for (const LabelledRow& row : data.labelled_rows(has_test ? data.test : data.valid)) set.rows.add(row);
  return set;
} catch (const InputError&) {
  return {};
}

TestSet sample_of(const OwnedRows& texts) {
  constexpr size_t kEvery = 20;
  constexpr size_t kMost = 1000;
  TestSet set{.title = "some of the texts, held out", .has_labels = false};
  const size_t end = std::min(texts.rows().size(), kEvery * kMost);
  for (size_t i = kEvery - 1; i < end; i += kEvery) set.rows.add(texts.rows()[i]);
  return set;
}

TestSet choose_test_set(const Path& name, const Schema& schema, const Config& config, const OwnedRows& texts) {
  if (!config.valid_data.empty()) return read_test_set(schema, config.valid_data, config);
  TestSet held_out = held_out_in_training(name, config.npz_data);
  if (!held_out.rows.rows().empty() || config.texts.empty()) return held_out;
  return sample_of(texts);
}

int64_t size_of(const Path& name, const Model& model) {
  const auto find = files_of_model(name);
  const auto weights = find("model.safetensors");
  auto bytes = static_cast<int64_t>(fs::file_size(weights ? *weights : find("pytorch_model.bin").value_or("")));
  if (model.ngrams) bytes += static_cast<int64_t>(fs::file_size(model_file(name, "ngrams.npz")));
  for (const auto& [file, content] : model.tokenizer->files) bytes += std::ssize(content);
  return bytes;
}

// What one model does on the test set.
struct Measurement {
  Compression::Figures figures;
  std::vector<Prediction> predictions = {};
  Report report = {};  // null without labelled rows
};

Measurement measure(const Path& name, const Model& model, const TestSet& set, const SeenTexts& seen) {
  Measurement result{.figures = {.bytes = size_of(name, model), .accuracy = {}}};
  const auto& rows = set.rows.rows();
  if (rows.empty()) return result;
  const ModelPredictor predictor(model);
  std::vector<Query> queries;
  std::ranges::transform(rows, std::back_inserter(queries), query_of);
  predictor.predict(std::span(queries).first(1));  // the first call pays for memory
  const auto start = std::chrono::steady_clock::now();
  result.predictions = predictor.predict(queries);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  result.figures.texts_per_second = static_cast<double>(rows.size()) / taken.count();
  if (!set.has_labels) return result;

  const auto scorer = task_of(model.schema).make_scorer(model.schema);
  for (size_t i = 0; i < rows.size(); ++i) scorer->add(rows[i], result.predictions[i]);
  result.report = scorer->report(seen, Path(set.title).filename().string());
  result.figures.accuracy = result.report.value("accuracy", 0.0);
  return result;
}

double agreement_of(const std::vector<Prediction>& first, const std::vector<Prediction>& second) {
  const auto is_same = [](const Answer& one, const Answer& other) {
    return one.about == other.about && one.value().label == other.value().label;
  };
  double same = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    if (std::ranges::equal(first[i].answers, second[i].answers, is_same)) ++same;
  }
  return same / static_cast<double>(std::max<size_t>(1, first.size()));
}

void check_request(const Path& name, const Config& config) {
  const std::string out = setting_name("out");
  std::error_code absent;
  if (config.out.empty()) throw InputError("name the new model's folder with {}", out);
  if (fs::equivalent(name, config.out, absent)) throw InputError("{} is the model's own folder; name another", out);
  if (!config.overwrite && read_stored_report(config.out).contains("run")) {
    throw InputError("{} holds a model that `sentio train` wrote; name another folder, or set {}", config.out.string(),
                     setting_name("overwrite"));
  }
  const bool has_student = config.student != Student::kNone;
  if (has_student && config.texts.empty()) {
    throw InputError("a student learns from texts; name them with {}", setting_name("texts"));
  }
  if (!has_student && config.precision != Precision::kAuto && config.precision != Precision::kInt8) {
    throw InputError("that would change nothing; set {} to int8, or {} to small", setting_name("precision"),
                     setting_name("student"));
  }
}

Model train_student(const Path& name, const OwnedRows& texts, const TestSet& set, const DistillationOptions& options,
                    const TrainHooks& hooks) {
  // int8 barely changes the teacher's scores, and is three times as fast.
  const Model teacher = load_model(name, {.only_predicts = true, .int8 = true, .maps_file = true});
  OwnedExamples examples = distinct_examples(*teacher.tokenizer, texts.rows(), set.rows.rows());
  if (examples.rows.empty()) {
    throw InputError("{} holds no text beyond those that the models are compared on", setting_name("texts"));
  }
  Model student = distil(teacher, std::move(examples), options, hooks);
  if (!set.has_labels || set.rows.rows().empty()) return student;
  const auto scorer = task_of(student.schema).make_scorer(student.schema);
  scorer->score(ModelPredictor(student), set.rows.rows());
  student.calibration = scorer->calibrate();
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
  const bool has_student = config.student != Student::kNone;
  InferenceConfig as_stored = inference_config(config);
  as_stored.machine.precision = Precision::kAuto;
  if (!has_student) as_stored.machine.device = DeviceKind::kCpu;  // which is where int8 runs
  use_machine(as_stored.machine);
  const Model original = load_for_prediction(name, as_stored, /*maps_file=*/true);
  if (has_student) task_of(original.schema).require_one_label(setting_name("student"));
  const OwnedRows texts = read_distillation_texts(original.schema, config.texts, config);
  const TestSet set = choose_test_set(name, original.schema, config, texts);
  const Workspace workspace(config.out, working_directory_for(config.out));
  const SeenTexts seen(name);

  const Measurement before = measure(name, original, set, seen);
  const DistillationOptions options{config.epochs, config.seed, config.out, workspace.checkpoints()};
  Model smaller = has_student ? train_student(name, texts, set, options, hooks) : load_model(name);
  smaller.is_int8 = config.precision == Precision::kAuto || config.precision == Precision::kInt8;
  Measurement after;
  workspace.publish([&](const Path& folder) {
    save_model(smaller, folder);
    seen.save(folder);
    after = measure(folder, load_for_prediction(folder, as_stored, /*maps_file=*/false), set, seen);
    if (!after.report.is_null()) write_report(after.report, folder);
  });
  if (has_student) remove_student_checkpoints(workspace.checkpoints());
  spdlog::info("Saved the model in {}", config.out.string());
  return {before.figures, after.figures, std::ssize(set.rows.rows()), set.title,
          agreement_of(before.predictions, after.predictions)};
}

}  // namespace sentio
