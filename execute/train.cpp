#include "execute/train.h"

#include <spdlog/spdlog.h>

#include "data_util/prepare.h"
#include "execute/assess.h"
#include "execute/json_text.h"
#include "execute/machine.h"
#include "execute/pretrained/encoder_choice.h"
#include "execute/storage/model_folder.h"
#include "execute/training/fit.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// A job with its folder locked, its encoder chosen and its data ready.
struct OpenJob {
  OpenJob(Config given, Team& team) : config(std::move(given)) {
    check_sources(config);
    if (config.precision == "int8") {
      spdlog::info("Training is in floats; precision = int8 applies when the model predicts");
      config.precision = "auto";
    }
    use_machine(config, team);
    if (team.leads()) {
      lock.emplace(config.model_dir);
      config = choose_encoder(config);
      data = prepare_data(config);
    }
    const auto choice =
        nlohmann::json::parse(team.from_leader(to_text(Report{config.encoder, config.max_steps.value_or(0)})));
    if (team.leads()) return;
    config.encoder = choice[0];
    if (choice[1] > 0) config.max_steps = choice[1].get<int>();
    // On a disk that the leader shares, the npz is ready. On another, the first member there writes it.
    const FileLock turn(Path(config.npz_data) += ".lock", FileLock::kWait);
    data = prepare_data(config);
  }

  std::optional<FolderLock> lock;
  Config config;
  std::unique_ptr<Dataset> data;
};

void require_same_run(const RunIdentity& run, Team& team) {
  const RunIdentity leaders = nlohmann::json::parse(team.from_leader(to_text(Report(run))));
  auto difference = run.obstacle_to_continuing(leaders);
  if (difference.empty() && run.epochs != leaders.epochs) difference = "epochs changed";
  if (!team.leads() && !difference.empty()) {
    throw InputError("from rank 0 to rank {}, {}; give every machine the same job and files", team.rank, difference);
  }
}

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

int64_t count_cut_texts(const Dataset& data, const Model& model) {
  const auto is_cut = [windowing = model.windowing()](const Example& row) {
    return row.target.empty() && windowing.cuts(row.tokens);
  };
  int64_t cut = 0;
  for (const auto* split : {&data.train, &data.valid, &data.test}) cut += std::ranges::count_if(*split, is_cut);
  return cut;
}

}  // namespace

void prepare_job(const Config& config) {
  Team alone;
  const OpenJob job(config, alone);
}

Report train(const Config& given, const TrainHooks& hooks) {
  Team& team = *hooks.team;
  const OpenJob job(given, team);
  const Config& config = job.config;
  const auto& data = job.data;
  const Plan plan = plan_training(config, data->train);
  const RunIdentity run = identify_run(config, plan, *data);
  require_same_run(run, team);
  const auto finished = team.leads() ? finished_report(config.model_dir, run) : std::nullopt;
  if (team.any(finished.has_value())) {
    spdlog::info("{} is already trained with this data and these settings; raise epochs from {} to go on",
                 config.model_dir.string(), plan.epochs);
    return finished.value_or(Report());
  }

  const auto first_model = [&] { return create_model(config, *data, data->train); };
  auto [model, state] = fit({config, plan, run, data->train, data->valid, first_model}, hooks);
  if (!team.leads()) return {};
  report_cut_texts(count_cut_texts(*data, model), model.config);
  auto [report, write_mistakes] = assess(config, *data, model, hooks);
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
  write_mistakes(mistakes_file);
  spdlog::info("Its most confident mistakes are in {}", mistakes_file.string());
  return report;
}

}  // namespace sentio
