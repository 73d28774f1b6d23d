#include "execute/train.h"

#include <fstream>

#include <spdlog/spdlog.h>

#include "data_util/prepare.h"
#include "execute/assess.h"
#include "execute/machine.h"
#include "execute/pretrained/encoder_choice.h"
#include "execute/storage/model_folder.h"
#include "execute/training/checkpoints.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kCheckpointInterval = std::chrono::seconds(30);
constexpr int kWorkPerSave = 50;  // a large model's checkpoint takes seconds to write

// A job with its folder locked, its encoder chosen and its data ready.
struct OpenJob {
  explicit OpenJob(const Config& given)
      : lock(set_up(given)), config(choose_encoder(given)), data(prepare_data(config)) {}

  // Returns the folder to lock.
  static Path set_up(const Config& config) {
    check_sources(config);
    use_machine(config);
    return config.model_dir;
  }

  FolderLock lock;
  Config config;
  std::unique_ptr<Dataset> data;
};

// metrics.jsonl, kept in step with a run's state: lines past the checkpoint that it resumed from are dropped.
class MetricsFile {
 public:
  MetricsFile(Path path, const TrainState& state) : path_(std::move(path)), file_(path_) { write_new(state); }

  void write_new(const TrainState& state) {
    for (; written_ < state.metrics.size(); ++written_) file_ << state.metrics[written_] << '\n' << std::flush;
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }

 private:
  Path path_;
  std::ofstream file_;
  size_t written_ = 0;
};

// The report of the folder's model, if this very run made it and it is sound.
std::optional<Report> finished_report(const Path& folder, const RunIdentity& run) {
  try {
    Report report = read_json(model_file(folder, "report.json"));
    const RunIdentity made_by = report.at("run");
    if (made_by.epochs != run.epochs || !run.obstacle_to_continuing(made_by).empty()) return std::nullopt;
    load_model(folder);
    return report;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

void log_epoch(const Trainer& trainer) {
  const auto& state = trainer.state();
  if (state.metrics.empty()) return;
  const auto& line = state.metrics.back();
  if (line["step"] != state.step || !line.contains("valid_loss")) return;
  spdlog::info("epoch {}: valid accuracy {:.2f}%, valid loss {:.4f}{}", trainer.epoch(),
               100 * line["valid_accuracy"].get<double>(), line["valid_loss"].get<double>(),
               state.best_epoch == trainer.epoch() ? " (best so far)" : "");
}

void run_to_end(Trainer& trainer, Checkpoints& checkpoints, const Config& config, const Plan& plan,
                const TrainHooks& hooks) {
  MetricsFile metrics(config.model_dir / "metrics.jsonl", trainer.state());
  auto next_save = Clock::now() + kCheckpointInterval;
  while (!trainer.finished()) {
    trainer.step();
    const int64_t step = trainer.state().step;
    hooks.on_step(trainer.progress(fmt::format("epoch {}/{}", trainer.epoch(), plan.epochs)));
    log_epoch(trainer);
    metrics.write_new(trainer.state());

    const bool stop = hooks.should_stop();
    const bool is_due =
        config.steps_per_checkpoint ? step % *config.steps_per_checkpoint == 0 : Clock::now() > next_save;
    if (stop || is_due || trainer.finished()) {
      const auto start = Clock::now();
      checkpoints.save(trainer);
      next_save = Clock::now() + std::max<Clock::duration>(kCheckpointInterval, kWorkPerSave * (Clock::now() - start));
    }
    if (stop) throw Interrupted(fmt::format("Stopped, with a checkpoint at step {}; the same command resumes", step));
  }
  if (trainer.state().step < trainer.state().schedule.end)
    spdlog::info("Stopping early: no gain in {} epochs", config.patience);
}

// Trains, from a checkpoint if one fits. Returns the best model, and the state that the run ended in.
std::pair<Model, TrainState> fit(const Config& config, const Plan& plan, const RunIdentity& run, const Dataset& data,
                                 const TrainHooks& hooks) {
  const auto make_trainer = [&](Model model) {
    return std::make_unique<Trainer>(config, plan, std::move(model), data.train, data.valid);
  };
  Checkpoints checkpoints(config.model_dir, run);
  auto trainer = checkpoints.resume(make_trainer);
  if (std::filesystem::exists(model_file(config.model_dir, "config.json"))) {
    spdlog::info("The model in {} stays until the new one is ready, and then moves to previous/",
                 config.model_dir.string());
  }
  if (!trainer) trainer = make_trainer(create_model(config, data, data.train));
  const auto is_cut = [windowing = trainer->model().windowing()](const Example& row) {
    return row.target.empty() && windowing.cuts(row.tokens);
  };
  int64_t cut = 0;
  for (const auto* split : {&data.train, &data.valid, &data.test}) cut += std::ranges::count_if(*split, is_cut);
  report_cut_texts(cut, trainer->model().config);

  hooks.on_start();
  run_to_end(*trainer, checkpoints, config, plan, hooks);
  return {trainer->best_model(), trainer->state()};
}

}  // namespace

void prepare_job(const Config& config) {
  const OpenJob job(config);
}

Report train(const Config& given, const TrainHooks& hooks) {
  const OpenJob job(given);
  const Config& config = job.config;
  const auto& data = job.data;
  const Plan plan = plan_training(config, data->train);
  const RunIdentity run = identify_run(config, plan, *data);
  if (auto report = finished_report(config.model_dir, run)) {
    spdlog::info("{} is already trained with this data and these settings; raise epochs from {} to go on",
                 config.model_dir.string(), plan.epochs);
    return *std::move(report);
  }

  auto [model, state] = fit(config, plan, run, *data, hooks);
  auto [report, mistakes] = assess(config, *data, model, hooks);
  model.is_sample = is_bundled_sample(config);
  report.update({{"run", run},
                 {"training_rows", data->train.size()},
                 {"best_epoch", state.best_epoch},
                 {"curves", state.metrics}});
  publish_model(config.model_dir, [&](const Path& folder) {
    save_model(model, folder);
    SeenTexts(data->train, data->valid).save(folder);
    write_report(report, folder);
  });
  spdlog::info("Saved the model and report.html in {}", config.model_dir.string());

  const Path mistakes_file = config.working_directory / "mistakes.csv";
  quote_findings(mistakes, config);
  write_findings(mistakes, model.labels, mistakes_file);
  spdlog::info("Its most confident mistakes are in {}", mistakes_file.string());
  return report;
}

}  // namespace sentio
