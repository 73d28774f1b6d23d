#include "execute/jobs/distil.h"

#include <set>

#include <spdlog/spdlog.h>
#include <torch/utils.h>

#include "data_util/io/hash.h"
#include "execute/jobs/distillation_data.h"
#include "execute/training/fit.h"
#include "getConfig/input_error.h"
#include "textClassifierModel/backbones/scratch_encoder.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

// A sure teacher's scores are nearly 0 and 1. Softened, they also say how sure.
constexpr double kSoftening = 2.5;

// Few texts are varied up to 30 times, and many by a quarter.
int64_t tokens_after_augmenting(int64_t tokens) {
  return std::max(std::min<int64_t>(30 * tokens, 4'000'000), tokens + tokens / 4);
}

// At this size a recurrent encoder follows its teacher better than a Transformer does, by some four points.
Config student_job(const Config& config) {
  const std::map<std::string, std::string> keys{{"model", "rnn_attention"},
                                                {"sentence_size", "128"},
                                                {"token_dropout", "0.05"},
                                                {"learning_rate", "0.002"},
                                                {"epochs", std::to_string(config.epochs.value_or(2))},
                                                {"seed", std::to_string(config.seed)},
                                                {"model_dir", config.out.string()}};
  std::vector<Setting> settings;
  settings.reserve(keys.size());
  for (const auto& [key, value] : keys) settings.push_back({key, value, "the student", {}});
  return make_config(settings);
}

// The teacher's softened scores for some rows, end to end.
std::vector<float> ask(const Predictor& teacher, std::span<const Example> rows) {
  std::vector<float> scores;
  for (const auto& logits : teacher.logits(inputs_of(rows))) {
    std::ranges::copy(softmax(logits, kSoftening * teacher.model().calibration.temperature),
                      std::back_inserter(scores));
  }
  return scores;
}

// The same for all. It takes about as long as the training, so a run that resumes finds it in `file`.
std::vector<float> ask_once(const Predictor& teacher, const Examples& rows, const Path& file, const TrainHooks& hooks) {
  constexpr size_t kChunk = 1024;
  if (std::filesystem::exists(file)) return NpzReader(file).copy<float>("scores");
  std::vector<float> scores;
  const auto start = std::chrono::steady_clock::now();
  for (size_t done = 0; done < rows.size();) {
    const auto chunk = std::span(rows).subspan(done, std::min(kChunk, rows.size() - done));
    std::ranges::copy(ask(teacher, chunk), std::back_inserter(scores));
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

Model first_student(const Model& teacher, const Config& job) {
  Model student{
      .config = job, .labels = teacher.labels, .tokenizer = teacher.tokenizer, .has_targets = teacher.has_targets};
  student.readability = teacher.readability;
  torch::manual_seed(job.seed);
  student.classifier = make_classifier(student);
  student.classifier->initialise();
  const auto vectors = teacher.classifier->backbone().token_vectors().slice(0, 0, teacher.tokenizer->size).cpu();
  dynamic_cast<WordEmbeddings&>(student.classifier->backbone()).start_from(vectors / vectors.std());
  return student;
}

}  // namespace

Model distil(const Predictor& teacher, const Config& config, const Examples& kept_out, const Path& checkpoints,
             const TrainHooks& hooks) {
  const auto key_of = [](const Example& row) { return mix(hash_bytes(bytes_of(row.tokens)), row.target.begin); };
  std::set<uint64_t> seen;
  for (const auto& row : kept_out) seen.insert(key_of(row));
  OwnedExamples lessons =
      read_lessons(teacher.model(), config, [&](const Example& row) { return seen.insert(key_of(row)).second; });
  if (lessons.rows.empty()) throw InputError("--texts holds no text beyond those that the models are compared on");
  const size_t originals = lessons.rows.size();
  augment(lessons, tokens_after_augmenting(lessons.token_count()), teacher.model().tokenizer->size, config.seed);
  spdlog::info("The teacher labels {} distinct texts and sentences, and {} variants: {} tokens", originals,
               lessons.rows.size() - originals, lessons.token_count());

  // A teacher is known by its answers to the first rows.
  uint64_t hash = hash_bytes(bytes_of(ask(teacher, std::span(lessons.rows).first(std::min<size_t>(originals, 32)))));
  for (const auto& row : lessons.rows) hash = mix(hash, key_of(row));
  const auto scores = ask_once(teacher, lessons.rows, checkpoints / fmt::format("teacher-{:016x}.npz", hash), hooks);
  const size_t labels = teacher.model().labels.size();
  for (size_t i = 0; i < lessons.rows.size(); ++i) {
    lessons.rows[i].soft_label = std::span(scores).subspan(i * labels, labels);
    lessons.rows[i].label = best_label(lessons.rows[i].soft_label);
  }

  Config job = student_job(config);
  job.batch_size = std::clamp<int>(std::ssize(lessons.rows) / 500, 8, 128);
  const Plan plan = plan_training(job, lessons.rows);
  const RunIdentity identity{fmt::format("{:016x}", hash), weight_settings(job), plan.epochs};
  const Examples no_valid;  // it has more to learn than it can hold, so its last epoch is its best
  Model student = fit({job, plan, identity, checkpoints, lessons.rows, no_valid,
                       [&] { return first_student(teacher.model(), job); }},
                      hooks)
                      .first;
  student.calibration.temperature = 1 / kSoftening;
  student.is_sample = teacher.model().is_sample;
  return student;
}

}  // namespace sentio
