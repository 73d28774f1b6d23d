#include "execute/jobs/train.h"

#include <spdlog/spdlog.h>

#include "data_util/batch/extractor_examples.h"
#include "data_util/dataset/prepare.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "execute/jobs/assess.h"
#include "execute/jobs/encoder_choice.h"
#include "execute/jobs/replacement.h"
#include "execute/reports/findings.h"
#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "execute/training/fit.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// The run of the newest checkpoint, or else of the folder's model.
std::optional<RunIdentity> last_run(const Path& model_dir, const Workspace& workspace) try {
  const Paths checkpoints = checkpoints_in(workspace.checkpoints());
  return read_json(checkpoints.empty() ? model_file(model_dir, "report.json") : checkpoints.front() / "state.json")
      .at("run");
} catch (const std::exception&) {
  return std::nullopt;
}

// The data as an earlier release prepared it, if the job goes on with a run of that release.
std::unique_ptr<Dataset> data_of_old_run(const Config& config, const Workspace& workspace) try {
  const auto earlier = last_run(config.model_dir, workspace);
  if (config.overwrite || !earlier || earlier->recipe == kRecipe) return nullptr;
  const QuietLog quiet;
  auto data = prepare_data(config, earlier->recipe);
  if (!identify_run(config, *data).obstacle_to_continuing(*earlier).empty()) return nullptr;
  return data;
} catch (const InputError&) {
  return nullptr;
}

// A job with its folder locked, its encoder chosen and its data ready. Its files are not read again.
struct OpenJob {
  OpenJob(Config given, ProcessGroup& group) : config(std::move(given)) {
    check_sources(config);
    if (!config.overwrite) require_own_file(mistakes_file(), kFindingsSignature);
    if (config.precision == "int8") {
      spdlog::info("Training is in floats; precision = int8 applies when the model predicts");
      config.precision = "auto";
    }
    use_machine(config, group);
    Report choice;
    if (group.is_rank_zero()) {
      lead();
      choice = {config.encoder, config.max_steps.value_or(0), data->recipe};
    }
    choice = nlohmann::json::parse(group.from_leader(to_text(choice)));
    if (group.is_rank_zero()) return;
    config.encoder = choice[0];
    if (choice[1] > 0) config.max_steps = choice[1].get<int>();
    // On a disk that the leader shares, the npz is ready. On another, the first member there writes it.
    const FileLock turn(Path(config.npz_data) += ".lock", FileLock::kWait);
    data = prepare_data(config, choice[2].get<Recipe>());
  }

  void lead() {
    workspace = std::make_unique<Workspace>(config.model_dir, config.working_directory);
    config = choose_encoder(config, workspace->budget_file());
    is_sample = is_bundled_sample(config);
    data = data_of_old_run(config, *workspace);
    if (!data) {
      data = prepare_data(config);
    } else if (config.encoder.empty()) {
      spdlog::warn(
          "An earlier release began this run, so its vocabulary may give reviews away; --overwrite trains anew");
    }
  }

  Path mistakes_file() const { return config.working_directory / "mistakes.csv"; }

  std::unique_ptr<Workspace> workspace;  // the leader's
  Config config;
  std::unique_ptr<Dataset> data;
  bool is_sample = false;
};

void require_same_run(const RunIdentity& run, ProcessGroup& group) {
  const RunIdentity leaders = nlohmann::json::parse(group.from_leader(to_text(Report(run))));
  auto difference = run.obstacle_to_continuing(leaders);
  if (difference.empty() && run.epochs != leaders.epochs) difference = "epochs changed";
  if (!group.is_rank_zero() && !difference.empty()) {
    throw InputError("from rank 0 to rank {}, {}; give every machine the same job and files", group.rank, difference);
  }
}

// The report of the folder's model, if this very run made it and it is sound.
std::optional<Report> finished_report(const Path& folder, const RunIdentity& run) {
  try {
    Report report = read_report(folder);
    const RunIdentity made_by = report.at("run");
    if (made_by.epochs != run.epochs || !run.obstacle_to_continuing(made_by).empty()) return std::nullopt;
    load_model(folder);
    return report;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

int64_t count_cut_texts(const Dataset& data, const Model& model) {
  const auto is_cut = [windowing = model.windowing()](const Example& row) {
    return row.target.empty() && windowing.cuts(row.tokens);
  };
  int64_t cut = 0;
  for (const auto* split : {&data.train, &data.valid, &data.test}) cut += std::ranges::count_if(*split, is_cut);
  return cut;
}

// The folder's metrics are those of its own model again.
void restore_metrics(const Path& folder) {
  std::string lines;
  for (const auto& line : read_report(folder).value("curves", Report::array())) lines += line.dump() + '\n';
  write_file(folder / kMetricsFile, lines);
  std::filesystem::last_write_time(folder / kMetricsFile, std::filesystem::last_write_time(folder / "config.json"));
}

// Stores the model in the job's folder or, if there is an obstacle, aside. In that case, the report then says so.
void store(const OpenJob& job, const Model& model, Report& report, const std::string& obstacle) {
  const Path& model_dir = job.config.model_dir;
  const auto write = [&](const Path& folder) {
    save_model(model, folder);
    SeenTexts(job.data->train, job.data->valid).save(folder);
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
  spdlog::warn("{} keeps its old model. The new one is in {}, since {}. --overwrite puts it in place",
               model_dir.string(), place.string(), obstacle);
}

}  // namespace

void prepare_job(const Config& config) {
  ProcessGroup alone;
  const OpenJob job(config, alone);
}

Report train(const Config& given, const TrainHooks& hooks) {
  ProcessGroup& group = *hooks.group;
  const OpenJob job(given, group);
  const Config& config = job.config;
  const Dataset& data = *job.data;
  const Plan plan = plan_training(config, data.train);
  const RunIdentity run = identify_run(config, data);
  require_same_run(run, group);
  const auto finished = group.is_rank_zero() ? finished_report(config.model_dir, run) : std::nullopt;
  if (group.any(finished.has_value())) {
    spdlog::info("{} is already trained with this data and these settings; raise epochs from {} to go on",
                 config.model_dir.string(), plan.epochs);
    return finished.value_or(Report());
  }

  const bool varies_texts = config.finds_targets() && data.recipe == kRecipe;
  const auto varied = varies_texts ? examples_for_extractor(data.train, *tokenizer_for(config, data)) : OwnedExamples();
  const Examples& rows = varies_texts ? varied.rows : data.train;
  const Path checkpoints = group.is_rank_zero() ? job.workspace->checkpoints() : Path();
  const auto first_model = [&] { return create_model(config, data, data.train); };
  auto [model, state] = fit({config, plan, run, checkpoints, rows, data.valid, first_model}, hooks);
  if (!group.is_rank_zero()) return {};
  report_cut_texts(count_cut_texts(data, model), model.config);

  std::optional<Replacement> replacement;
  if (!config.overwrite) replacement.emplace(config.model_dir);
  if (replacement && config.label_map.empty()) model.labels = replacement->spell_as_before(model.labels);
  auto [report, write_mistakes] = assess(config, data, model, hooks);
  model.is_sample = job.is_sample;
  report.update({{"run", run},
                 {"training_rows", data.train.size()},
                 {"best_epoch", state.best_epoch},
                 {"curves", state.metrics}});
  store(job, model, report, replacement ? replacement->obstacle(model, report, data) : "");
  write_mistakes(job.mistakes_file());
  spdlog::info("Its most confident mistakes are in {}", job.mistakes_file().string());
  return report;
}

}  // namespace sentio
