#include "execute/jobs/open_job.h"

#include <spdlog/spdlog.h>

#include "data_util/dataset/prepare.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "execute/jobs/encoder_choice.h"
#include "execute/reports/findings.h"
#include "execute/runtime/broadcast.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/tasks/task.h"
#include "execute/training/run_identity.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"
#include "textClassifierModel/kernels/kernels.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {
namespace {

// What rank 0 decides for all. A max_steps of 0 is none, and the last is whether to use bf16.
using Decision = std::tuple<std::string, int, Recipe, bool>;

// Those of the checkpoints, newest first, and then that of the folder's model.
std::vector<RunIdentity> earlier_runs(const Path& model_dir, const Workspace& workspace) {
  Paths records = checkpoints_in(workspace.checkpoints());
  for (Path& record : records) record /= "state.json";
  records.push_back(model_file(model_dir, "report.json"));
  std::vector<RunIdentity> runs;
  for (const Path& record : records) {
    try {
      runs.push_back(read_json(record).at("run"));
    } catch (const std::exception&) {
      continue;  // absent or damaged, which is reported if the run needs it
    }
  }
  return runs;
}

// Whether the job would go on with the earlier run, if it trained in that run's precision.
bool could_continue(const Config& config, TrainingSetup setup, const Dataset& data, const RunIdentity& earlier) {
  setup.uses_bf16 = earlier.uses_bf16;
  return identify_run(config, setup, data).obstacle_to_continuing(earlier).empty();
}

// The data as an earlier release prepared it, if the job goes on with a run of that release.
std::unique_ptr<Dataset> data_of_old_run(const Config& config, const Sources& sources, const TrainingSetup& setup,
                                         const Tokenizer* pretrained, const std::vector<RunIdentity>& earlier) try {
  if (config.overwrite || earlier.empty() || earlier.front().recipe == kRecipe) return nullptr;
  const QuietLog quiet;
  auto data = prepare(config, sources, pretrained, earlier.front().recipe);
  if (!could_continue(config, setup, *data, earlier.front())) return nullptr;
  return data;
} catch (const InputError&) {
  return nullptr;
}

// A run keeps the precision that it began in, unless the job names another for the CPU.
void settle_precision(const Config& config, const Dataset& data, const std::vector<RunIdentity>& earlier,
                      TrainingSetup& setup) {
  const bool on_cpu = current_device().place.is_cpu();
  const bool is_named = on_cpu && (config.precision == Precision::kFp32 || config.precision == Precision::kBf16);
  if (!on_cpu) setup.uses_bf16 = config.precision == Precision::kBf16;  // the CPU that goes on may not be this one
  const auto continued =
      std::ranges::find_if(earlier, [&](const RunIdentity& run) { return could_continue(config, setup, data, run); });
  if (!is_named && continued != earlier.end()) setup.uses_bf16 = continued->uses_bf16;
  if (on_cpu && setup.uses_bf16 && !kernels::has_fast_bf16()) {
    spdlog::warn("This run is in bf16, which is slow on this processor; {} fp32 starts a faster one",
                 setting_name("precision"));
  }
}

void use_machine_for_training(MachineConfig machine, ProcessGroup& group) {
  if (machine.precision == Precision::kInt8) {
    spdlog::info("Training is in floats; precision = int8 applies when the model predicts");
    machine.precision = Precision::kAuto;
  }
  use_machine(machine, group);
}

OpenJob open_on_rank_zero(const Config& config, const Sources& sources, ProcessGroup& group) {
  auto workspace = std::make_unique<Workspace>(config.model_dir, config.working_directory);
  const EncoderChoice choice = choose_within_budget(config, sources.train, workspace->budget_file());
  const auto pretrained = tokenizer_of_encoder(choice);
  const bool is_sample = is_bundled_sample(sources.train);
  const auto earlier = earlier_runs(config.model_dir, *workspace);
  TrainingSetup setup(config, choice);
  auto data = data_of_old_run(config, sources, setup, pretrained.get(), earlier);
  if (!data) {
    data = prepare(config, sources, pretrained.get());
  } else if (!pretrained) {
    spdlog::warn("An earlier release began this run, so its vocabulary may give reviews away; {} trains anew",
                 setting_name("overwrite"));
  }
  task_of(data->schema).log_unusable_rows(data->train);
  settle_precision(config, *data, earlier, setup);
  broadcast_value(group, Decision{choice.encoder, choice.max_steps.value_or(0), data->recipe, setup.uses_bf16});
  return {std::move(workspace), setup, {std::move(data), pretrained}, is_sample};
}

OpenJob open_on_other_rank(const Config& config, const Sources& sources, ProcessGroup& group) {
  const auto [encoder, max_steps, recipe, uses_bf16] = broadcast_value(group, Decision());
  const EncoderChoice choice{encoder, max_steps > 0 ? std::optional(max_steps) : config.max_steps};
  // On a disk that rank 0 shares, the npz is ready. On another, the first rank there writes it.
  const FileLock turn(Path(config.npz_data) += ".lock", FileLock::kWait);
  const auto pretrained = tokenizer_of_encoder(choice);
  TrainingSetup setup(config, choice);
  setup.uses_bf16 = uses_bf16;
  return {nullptr, setup, {prepare(config, sources, pretrained.get(), recipe), pretrained}};
}

}  // namespace

OpenJob open_job(const Config& config, const Sources& sources, ProcessGroup& group) {
  check_sources(config, sources);
  if (!config.overwrite) require_own_file(mistakes_file(config), kFindingsSignature);
  use_machine_for_training(config, group);
  return group.is_rank_zero() ? open_on_rank_zero(config, sources, group) : open_on_other_rank(config, sources, group);
}

}  // namespace sentio
