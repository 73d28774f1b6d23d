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
    schema.labels().number_of(row);  // an unknown label fails now, and not after the predicting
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

// Empty if the job has none.
TestSet labelled_test_set(const Path& name, const Schema& schema, const FilesConfig& files, const InputConfig& input) {
  if (!files.valid_data.empty()) return read_test_set(schema, files.valid_data, input);
  return held_out_in_training(name, files.npz_data);
}

// What a job reads from the user's files.
struct CompressionData {
  TestSet test_set = {};
  OwnedRows texts = {};  // for a student
};

CompressionData read_data(const Path& name, const Schema& schema, const Config& config) {
  const Task& task = task_of(schema);
  const bool has_student = config.student != Student::kNone;
  if (has_student) task.require_one_label(setting_name("student"), "compress it to int8 alone");
  if (!config.valid_data.empty()) task.require_one_label(setting_name("valid_data"), "`evaluate` scores the result");
  if (!task.gives_one_label()) return {};

  CompressionData data{.test_set = labelled_test_set(name, schema, config, config)};
  const bool needs_sample = data.test_set.rows.rows().empty() && !config.texts.empty();
  if (has_student || needs_sample) data.texts = read_distillation_texts(schema, config.texts, config);
  if (needs_sample) data.test_set = sample_of(data.texts);
  return data;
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
struct TestResult {
  Compression::Figures figures;
  std::vector<Prediction> predictions = {};
  Report report = {};  // null without labelled rows
};

TestResult measure(const Path& name, const Model& model, const TestSet& set, const SeenTexts& seen) {
  TestResult result{.figures = {.bytes = size_of(name, model), .accuracy = {}}};
  const auto& rows = set.rows.rows();
  if (rows.empty()) return result;
  const ModelPredictor predictor(model);
  const auto queries = queries_of(rows);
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
  double same = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i].is_empty() || first[i].value().label == second[i].value().label) ++same;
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
  const Model teacher = load_model(name, {.only_predicts = true, .precision = Precision::kInt8, .maps_file = true});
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
  const CompressionData data = read_data(name, original.schema, config);
  const TestSet& set = data.test_set;
  const Workspace workspace(config.out, working_directory_for(config.out));
  const SeenTexts seen(name);

  const TestResult before = measure(name, original, set, seen);
  const DistillationOptions options{config.epochs, config.seed, config.out, workspace.checkpoints()};
  Model smaller = has_student ? train_student(name, data.texts, set, options, hooks) : load_model(name);
  if (config.precision == Precision::kAuto || config.precision == Precision::kInt8)
    smaller.precision = Precision::kInt8;
  TestResult after;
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
