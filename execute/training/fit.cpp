#include "execute/training/fit.h"

#include <fstream>

#include <spdlog/spdlog.h>

#include "execute/storage/model_folder.h"
#include "execute/training/checkpoints.h"

namespace sentio {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kCheckpointInterval = std::chrono::seconds(30);
constexpr int kWorkPerSave = 50;  // a large model's checkpoint takes seconds to write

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

void log_epoch(const Trainer& trainer, const Validation& validation) {
  const bool is_best = trainer.state().best_epoch == trainer.epoch();
  spdlog::info("epoch {}: {}{}", trainer.epoch(), validation.summary, is_best ? " (best so far)" : "");
}

void run_to_end(Trainer& trainer, Checkpoints& checkpoints, const Run& run, const TrainHooks& hooks) {
  MetricsFile metrics(run.model_dir / kMetricsFile, trainer.state());
  auto next_save = Clock::now() + kCheckpointInterval;
  while (!trainer.finished()) {
    const auto validation = trainer.step();
    const int64_t step = trainer.state().step;
    hooks.on_step(trainer.progress(fmt::format("epoch {}/{}", trainer.epoch(), run.plan.epochs)));
    if (validation) log_epoch(trainer, *validation);
    metrics.write_new(trainer.state());

    const bool stop = hooks.group->any(hooks.should_stop());
    const bool is_due = run.steps_per_checkpoint ? step % *run.steps_per_checkpoint == 0 : Clock::now() > next_save;
    if (stop || is_due || trainer.finished()) {
      const auto start = Clock::now();
      trainer.flush_losses();
      checkpoints.save(trainer);
      next_save = Clock::now() + std::max<Clock::duration>(kCheckpointInterval, kWorkPerSave * (Clock::now() - start));
    }
    if (stop) throw Interrupted(fmt::format("Stopped, with a checkpoint at step {}; the same command resumes", step));
  }
  checkpoints.keep_only_latest();
  if (trainer.state().step < trainer.state().schedule.end)
    spdlog::info("Stopping early: no gain in {} epochs", run.setup.training.patience);
}

// The same steps, for a rank that writes nothing.
void follow_to_end(Trainer& trainer, const TrainHooks& hooks) {
  while (!trainer.finished()) {
    trainer.step();
    const bool stop = hooks.group->any(hooks.should_stop());
    if (stop) throw Interrupted("Stopped");
  }
}

}  // namespace

std::pair<Model, TrainState> fit(const Run& run, const TrainHooks& hooks) {
  const auto make_trainer = [&](Model model) {
    return std::make_unique<Trainer>(run.setup, run.plan, std::move(model), run.data, *hooks.group);
  };
  const Path& folder = run.model_dir;
  Checkpoints checkpoints(run.checkpoints, run.identity);
  auto trainer = hooks.group->is_rank_zero() ? checkpoints.resume(make_trainer) : nullptr;
  if (std::filesystem::exists(model_file(folder, "config.json"))) {
    spdlog::info("The model in {} stays until the new one is ready", folder.string());
  }
  if (!trainer) trainer = make_trainer(run.first_model());
  trainer->sync_with_rank_zero();
  hooks.on_start();
  if (hooks.group->is_rank_zero()) {
    run_to_end(*trainer, checkpoints, run, hooks);
  } else {
    follow_to_end(*trainer, hooks);
  }
  if (trainer->bytes_sent_per_step() > 0) {
    spdlog::info("Each of the {} ranks sent about {} bytes per step", hooks.group->size,
                 trainer->bytes_sent_per_step());
  }
  return {trainer->best_model(), trainer->state()};
}

}  // namespace sentio
