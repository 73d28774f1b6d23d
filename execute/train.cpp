#include "execute/train.h"

#include <spdlog/spdlog.h>

#include "data_util/prepare.h"
#include "execute/assess.h"
#include "execute/machine.h"
#include "execute/pretrained/encoder_choice.h"
#include "execute/storage/model_folder.h"
#include "execute/training/fit.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// A job with its folder locked, its encoder chosen and its data ready.
struct OpenJob {
  explicit OpenJob(const Config& given)
      : lock(set_up(given)), config(choose_encoder(given)), data(prepare_data(config)) {}

  // Returns the folder to lock.
  static Path set_up(const Config& config) {
    check_sources(config);
    if (config.given.contains("precision") && config.precision == "int8") {
      spdlog::info("Training is in fp32; precision = int8 applies when the model predicts");
    }
    use_machine(config);
    return config.model_dir;
  }

  FolderLock lock;
  Config config;
  std::unique_ptr<Dataset> data;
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

  const auto first_model = [&] { return create_model(config, *data, data->train); };
  auto [model, state] = fit({config, plan, run, data->train, data->valid, first_model}, hooks);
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
