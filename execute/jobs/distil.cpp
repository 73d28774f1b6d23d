#include "execute/jobs/distil.h"

#include <spdlog/spdlog.h>
#include <torch/utils.h>

#include "data_util/io/hash.h"
#include "execute/jobs/distillation_data.h"
#include "execute/prediction/logits.h"
#include "execute/training/fit.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

// A confident teacher's scores are nearly 0 and 1. At a higher temperature they also show how confident it is.
constexpr double kSoftening = 2.5;

// A small set of texts grows up to 30 times, and a large one by a quarter.
int64_t tokens_after_augmenting(int64_t tokens) {
  return std::max(std::min<int64_t>(30 * tokens, 4'000'000), tokens + tokens / 4);
}

// At this size a recurrent encoder follows its teacher better than a Transformer does, by some four points.
Config student_job(const DistillationOptions& options, int64_t examples) {
  const int64_t batch_size = std::clamp<int64_t>(examples / 500, 8, 128);
  const std::map<std::string, std::string> keys{{"model", "rnn_attention"},
                                                {"sentence_size", "128"},
                                                {"token_dropout", "0.05"},
                                                {"learning_rate", "0.002"},
                                                {"epochs", std::to_string(options.epochs.value_or(2))},
                                                {"batch_size", std::to_string(batch_size)},
                                                {"seed", std::to_string(options.seed)}};
  std::vector<Setting> settings;
  settings.reserve(keys.size());
  for (const auto& [key, value] : keys) settings.push_back({key, value, "the student", {}});
  return make_config(settings);
}

// The teacher's softened scores for some rows, end to end.
std::vector<float> soft_labels(const Model& teacher, std::span<const Example> rows) {
  std::vector<float> scores;
  for (const auto& logits : logits_of(teacher, teacher.windowing(), inputs_of(rows))) {
    std::ranges::copy(softmax(logits, kSoftening * teacher.calibration.temperature), std::back_inserter(scores));
  }
  return scores;
}

// The same for all. It takes about as long as the training, so a run that resumes finds it in `file`.
std::vector<float> cached_soft_labels(const Model& teacher, const Examples& rows, const Path& file,
                                      const TrainHooks& hooks) {
  constexpr size_t kChunk = 1024;
  if (std::filesystem::exists(file)) return NpzReader(file).copy<float>("scores");
  std::vector<float> scores;
  const auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < rows.size();) {
    const auto chunk = std::span(rows).subspan(done, std::min(kChunk, rows.size() - done));
    std::ranges::copy(soft_labels(teacher, chunk), std::back_inserter(scores));
    done += chunk.size();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const double speed = static_cast<double>(done) / taken.count();
    hooks.on_step({.phase = "labelling",
                   .step = static_cast<int64_t>(done),
                   .steps = std::ssize(rows),
                   .texts_per_second = speed,
                   .seconds_left = static_cast<double>(rows.size() - done) / speed});
  }
  NpzWriter stored(file);
  stored.add<float>("scores", scores);
  stored.commit();
  return scores;
}

Model first_student(const Model& teacher, const TrainingSetup& setup) {
  Model student(setup.model, teacher.schema, teacher.tokenizer);
  torch::manual_seed(setup.seed);
  student.build_classifier();
  const auto vectors = teacher.classifier->backbone().token_vectors().slice(0, 0, teacher.tokenizer->size).cpu();
  student.classifier->initialise(vectors / vectors.std());
  return student;
}

}  // namespace

Model distil(const Model& teacher, OwnedExamples examples, const DistillationOptions& options,
             const TrainHooks& hooks) {
  Examples& rows = examples.rows;
  const size_t originals = rows.size();
  augment(examples, tokens_after_augmenting(examples.token_count()), teacher.tokenizer->size, options.seed);
  spdlog::info("The teacher labels {} distinct texts and sentences, and {} variants: {} tokens", originals,
               rows.size() - originals, examples.token_count());

  // Its scores for the first rows are the teacher's fingerprint.
  uint64_t hash = hash_bytes(bytes_of(soft_labels(teacher, std::span(rows).first(std::min<size_t>(originals, 32)))));
  for (const Example& row : rows) hash = mix(hash, key_of(row));
  const auto scores =
      cached_soft_labels(teacher, rows, options.checkpoints / fmt::format("teacher-{:016x}.npz", hash), hooks);
  const size_t labels = teacher.schema.labels().size();
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].soft_label = std::span(scores).subspan(i * labels, labels);
    rows[i].label = best_label(rows[i].soft_label);
  }

  const auto job = student_job(options, std::ssize(rows));
  const TrainingSetup setup(job, {});
  const Plan plan = plan_training(setup, teacher.schema.unit, rows);
  const RunIdentity identity{fmt::format("{:016x}", hash), weight_settings(job, {}), plan.epochs};
  const Run run{.setup = setup,
                .plan = plan,
                .identity = identity,
                .data = {.train = rows, .valid = {}},  // it is too small to overfit, so its last epoch is its best
                .first_model = [&] { return first_student(teacher, setup); },
                .model_dir = options.model_dir,
                .checkpoints = options.checkpoints};
  Model student = fit(run, hooks).first;
  student.calibration.temperature = 1 / kSoftening;
  student.is_sample = teacher.is_sample;
  return student;
}

}  // namespace sentio
