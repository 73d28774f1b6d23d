#include "execute/jobs/train.h"

#include <spdlog/spdlog.h>

#include "execute/jobs/assess.h"
#include "execute/jobs/open_job.h"
#include "execute/jobs/replacement.h"
#include "execute/runtime/broadcast.h"
#include "execute/storage/model_folder.h"
#include "execute/tasks/task.h"
#include "execute/training/fit.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

void require_same_run(const RunIdentity& run, ProcessGroup& group) {
  const RunIdentity first = broadcast_value(group, run);
  auto difference = run.obstacle_to_continuing(first);
  if (difference.empty() && run.epochs != first.epochs) difference = "epochs changed";
  if (difference.empty()) return;
  throw InputError("from rank 0 to rank {}, {}; give every machine the same job and files", group.rank, difference);
}

// The report of the folder's model, if this very run made it and it is sound.
std::optional<Report> finished_report(const Path& folder, const RunIdentity& run, Unit unit) try {
  Report report = read_report(folder, unit);
  const RunIdentity made_by = report.at("run");
  if (made_by.epochs != run.epochs || !run.obstacle_to_continuing(made_by).empty()) return std::nullopt;
  load_model(folder);
  return report;
} catch (const std::exception&) {
  return std::nullopt;
}

std::pair<Model, TrainState> fit_job(const OpenJob& job, const JobConfig& config, const Plan& plan,
                                     const RunIdentity& identity, const TrainHooks& hooks) {
  const Dataset& data = *job.data.dataset;
  const Task& task = task_of(data.schema);
  const auto augmented = task.augmented_examples(data, *job.data.tokenizer);
  const auto valid = data.labelled_rows(data.valid);
  return fit({.setup = job.setup,
              .plan = plan,
              .identity = identity,
              .data = {augmented ? augmented->rows : data.train, valid, task.usual_length(data.train)},
              .first_model = [&] { return create_model(job.setup, job.data, data.train); },
              .model_dir = config.model_dir,
              .checkpoints = job.workspace ? job.workspace->checkpoints() : Path(),
              .steps_per_checkpoint = config.steps_per_checkpoint},
             hooks);
}

int64_t count_truncated_texts(const Dataset& data, const Model& model) {
  const auto is_cut = [windowing = model.windowing()](const Example& row) {
    return row.target.empty() && windowing.cuts(row.tokens);
  };
  int64_t cut = 0;
  for (const auto* split : {&data.train, &data.valid, &data.test}) cut += std::ranges::count_if(*split, is_cut);
  return cut;
}

// Writes the metrics of the folder's own model over those of the run that was set aside.
void restore_metrics(const Path& folder) {
  std::string lines;
  for (const auto& line : read_stored_report(folder).value("curves", Report::array())) lines += line.dump() + '\n';
  write_file(folder / kMetricsFile, lines);
  std::filesystem::last_write_time(folder / kMetricsFile, std::filesystem::last_write_time(folder / "config.json"));
}

// Stores the model in the job's folder or, if there is an obstacle, aside. In that case, the report then says so.
void store(const OpenJob& job, const Path& model_dir, const Model& model, Report& report, const std::string& obstacle) {
  const auto write = [&](const Path& folder) {
    save_model(model, folder);
    SeenTexts(job.data.dataset->train, job.data.dataset->valid).save(folder);
    write_report(report, folder);
  };
  if (obstacle.empty()) {
    job.workspace->publish(write);
    spdlog::info("Saved the model and report.html in {}", model_dir.string());
    return;
  }
  const Path place = job.workspace->set_aside(write);
  restore_metrics(model_dir);
  report["set_aside"] = {{"reason", obstacle}, {"folder", place.string()}};
  spdlog::warn("{} keeps its old model. The new one is in {}, since {}. {} puts it in place", model_dir.string(),
               place.string(), obstacle, setting_name("overwrite"));
}

}  // namespace

void prepare_job(const Config& config) {
  ProcessGroup alone;
  open_job(config, sources_of(config), alone);
}

Report train(const Config& config, const TrainHooks& hooks) {
  return train(config, sources_of(config), hooks);
}

Report train(const Config& config, const Sources& sources, const TrainHooks& hooks) {
  ProcessGroup& group = *hooks.group;
  const OpenJob job = open_job(config, sources, group);
  const Dataset& data = *job.data.dataset;
  const Plan plan = plan_training(job.setup, data.schema.unit, data.train);
  const RunIdentity run = identify_run(config, job.setup, data);
  require_same_run(run, group);
  const auto finished = group.is_rank_zero() ? finished_report(config.model_dir, run, data.schema.unit) : std::nullopt;
  const bool is_finished = group.any(finished.has_value());
  if (is_finished) {
    spdlog::info("{} is already trained with this data and these settings; raise epochs from {} to go on",
                 config.model_dir.string(), plan.epochs);
    return finished.value_or(Report());
  }

  auto [model, state] = fit_job(job, config, plan, run, hooks);
  if (!group.is_rank_zero()) return {};
  log_truncated_texts(count_truncated_texts(data, model), model.config.sentence_size);
  model.schema = data.schema;  // an earlier release's checkpoint lacks the columns
  model.is_sample = job.is_sample;

  std::optional<Replacement> replacement;
  if (!config.overwrite) replacement.emplace(config.model_dir);
  Labels& labels = model.schema.fields.front().labels;
  if (replacement && config.label_map.empty()) labels = replacement->spell_as_before(labels);
  auto [report, scorer] = assess(job.setup, job.data, model, hooks);
  report.update({{"run", run},
                 {"training_rows", data.train.size()},
                 {"best_epoch", state.best_epoch},
                 {"curves", state.metrics}});
  store(job, config.model_dir, model, report, replacement ? replacement->obstacle(model, report, data) : "");
  scorer->write_mistakes(mistakes_file(config), "train");
  spdlog::info("Its most confident mistakes are in {}", mistakes_file(config).string());
  return report;
}

}  // namespace sentio
